import {mkdtempSync, readFileSync, rmSync} from 'node:fs';
import {tmpdir} from 'node:os';
import {join, resolve} from 'node:path';
import {afterAll, expect, it} from 'vitest';
import {configSaver} from '../../../src/cli/flags/save-config.js';
import {findConfig} from '../../../src/library/config/find.js';
import {targetsOf} from '../../../src/library/config/resolve.js';
import type {OutlineSummary} from '../../../src/run/stress/outline.js';

const folder = mkdtempSync(join(tmpdir(), 'save-config-'));
afterAll(() => rmSync(folder, {recursive: true}));

const vary = ['spec.size=1,3', 'spec.note="a: #b","c\nd",null'];
const plan = {
  target: 'Widget a',
  vary: [...vary.map((flag) => ({field: 'spec', values: [], flag})), {field: 'secret/a:data.key', values: []}],
  leftOut: [{field: 'spec.class', reason: 'immutable\nyes: true'}],
  scenarios: [{name: 'flip', does: 'flips'}],
} as unknown as OutlineSummary;
const words = {
  target: ['widget/a'],
  files: ['config/samples'],
  kustomize: ['config/crd'],
  helm: [],
  values: [],
  with: [],
  vary: [],
};
const options = {
  ...{dryRun: true, yes: true, token: 'hunter2', sandbox: true, quietPeriod: '1500ms', report: ['']},
  command: ['go', 'run', 'a b'],
  intent: {retained: ['Secret']},
  expect: [{rule: 'self.spec.size > 0'}],
};

it.each([1, 2])('writes %i targets so that they read back the same from another folder', async (count) => {
  const path = join(folder, `${count}.yaml`);
  await configSaver(path, Array(count).fill(words), options)([[plan], [plan]]);
  const file = (await findConfig(path))!;
  const read = {...words, files: [resolve('config/samples')], kustomize: [resolve('config/crd')], vary};
  expect(targetsOf(file)).toEqual(Array(count).fill(read));
  expect(file.config).toMatchObject({
    sandbox: true,
    quietPeriod: '1500ms',
    intent: options.intent,
    expect: options.expect,
  });
  expect(file.config.command).toMatch(/^cd .* exec go run 'a b'$/);
  expect([file.config.yes, file.config.dryRun, file.config.report]).toEqual([undefined, undefined, undefined]);
  const text = readFileSync(path, 'utf8');
  expect(text).toMatch(/# +secret\/a:data.key: its values.*\n *# +spec.class: immutable/);
  expect(text).not.toContain('hunter2');
  expect(() => configSaver(path, [words], options)).toThrow('never overwrites');
});

it.each([
  ['no values that were derived from the first', [], undefined],
  ['the values that were given for all', vary, vary],
])('saves, for several samples, %s', async (_, given, saved) => {
  const path = join(folder, `samples-${given.length}.yaml`);
  await configSaver(path, [{...words, vary: given}], {dryRun: true})([[plan, {...plan, target: 'Gadget b'}]]);
  expect((await findConfig(path))!.config.vary).toEqual(saved);
  expect(readFileSync(path, 'utf8')).toContain('# Widget a and Gadget b');
});

it('saves the plan key, and no vary made from the plans', async () => {
  const path = join(folder, 'plans.yaml');
  await configSaver(path, [words], {dryRun: true, plan: [join(folder, 'plans')]})([[plan]]);
  const {config} = (await findConfig(path))!;
  expect([config.plan, config.vary]).toEqual([[join(folder, 'plans')], undefined]);
});

it('refuses at once what could not be saved', () => {
  expect(() => configSaver('-', [words], {})).toThrow('Add --dry-run');
  expect(() => configSaver('-', [{...words, files: ['-']}], options)).toThrow('stdin');
  expect(() => configSaver(join(folder, 'no/a.yaml'), [words], options)).toThrow('folder does not exist');
});
