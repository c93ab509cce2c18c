import {readFileSync} from 'node:fs';
import {join} from 'node:path';
import {expect, it} from 'vitest';
import {drawRule, drawRules} from '../../src/cli/explain/draw.js';
import {explain, EXPLAINED} from '../../src/cli/explain/explain.js';
import {RULE_IDS} from '../../src/judge/rule-ids.js';
import {PLAIN} from '../../src/report/style.js';
import {kubectl} from '../support/control-plane.js';
import {expectPage, root} from './page.js';

const GENERATED = /(?<=<!-- Generated from .* -->\n)[^]*(?=<!-- End of the generated part)/;

it('has a meaning, causes and a fix for every rule, and for nothing else', () => {
  expect(EXPLAINED.map(({id}) => id).sort()).toEqual([...RULE_IDS, 'max-conflicts'].sort());
  for (const {id, summary, meaning, causes, fix} of EXPLAINED) {
    for (const text of [summary, meaning, causes[0] ?? '', fix]) expect(text, id).toMatch(/\w.*\.$/);
  }
});

it('keeps docs/rules.md current', async () => {
  const page = readFileSync(join(root, 'docs/rules.md'), 'utf8');
  expect(page).toMatch(GENERATED);
  const table = [
    '| Rule | Default | Fires when |',
    '| - | - | - |',
    ...EXPLAINED.map(({id, severity, summary}) => `| [\`${id}\`](#${id}) | ${severity} | ${summary} |`),
  ].join('\n');
  const sections = EXPLAINED.flatMap(({id, meaning, causes, fix}) => [
    `### ${id}`,
    meaning,
    'Usual causes:',
    causes.map((cause) => `- ${cause}`).join('\n'),
    `**Fix.** ${fix}`,
  ]);
  const generated = ['', '## The rules', table, ...sections, ''].join('\n\n');
  await expectPage(
    'rules.md',
    page.replace(GENERATED, () => generated),
  );
});

it('fits 80 columns', () => {
  const texts = [drawRules(EXPLAINED, PLAIN), ...EXPLAINED.map((rule) => drawRule(rule, PLAIN))];
  expect(texts.flatMap((text) => text.split('\n')).filter((line) => line.length > 80)).toEqual([]);
});

it.each([
  ['HotLoop', 'Did you mean "hot-loop"?'],
  ['child', 'Did you mean "duplicate-child" or "orphaned-child" or "invalid-child"?'],
  ['constructor', 'Run "kubectl reconcile explain" to list them.'],
  ['', 'Run "kubectl reconcile explain" to list them.'],
])('points the way from "%s"', (typed, hint) => {
  expect(() => explain(typed)).toThrow(hint);
});

it('lists the rules, explains one and refuses a typo, through kubectl', async () => {
  const run = (...args: string[]) => kubectl(['reconcile', 'explain', ...args]);
  const [list, one, typo] = await Promise.all([run(), run('stale-write'), run('path-dependant')]);
  for (const id of RULE_IDS) expect(list.stdout).toMatch(new RegExp(`^${id} +(error|warning|either) +\\w`, 'm'));
  expect(one.stdout).toMatch(/^stale-write {2}\(warning\)\n {2}observedGeneration[^]+Usual causes\n {2}- [^]+Fix\n/);
  expect([list.code, one.code]).toEqual([0, 0]);
  expect(typo).toEqual({
    code: 2,
    stdout: '',
    stderr: 'error: unknown rule "path-dependant". Did you mean "path-dependent"?\n',
  });
});
