import {execFileSync} from 'node:child_process';
import MarkdownIt from 'markdown-it';
import {describe, expect, it} from 'vitest';
import {planLine} from '../../src/model/plan.js';
import type {Finding} from '../../src/model/report.js';
import {shellWords} from '../../src/model/shell.js';
import {findingText} from '../../src/report/files/finding-text.js';
import {JunitReport} from '../../src/report/files/junit.js';
import {MarkdownReport} from '../../src/report/files/markdown.js';
import {drawFinding} from '../../src/report/html/sections.js';
import {drawReport} from '../../src/report/terminal.js';
import {report} from './blank-report.js';
import {parseJunit} from './files/read-back.js';

it('shows a replay command that a shell splits back into the same words', () => {
  const words = ['--vary', `spec.a=<b>,"c",'d'`, '$HOME', '`pwd`', 'a; b', '*', '', 'long '.repeat(30)];
  const replay = shellWords(['printf', '%s\\n', ...words]);
  const object = {kind: 'Widget', name: 'a'};
  const text = findingText({rule: 'hot-loop', severity: 'error', object, message: 'it loops', evidence: [], replay});
  const shown = /Replay: (.*)/.exec(text)![1]!;
  expect(execFileSync('/bin/sh', ['-c', shown], {encoding: 'utf8'})).toBe(`${words.join('\n')}\n`);
});

describe('a replay with a long plan inline', () => {
  const steps = Array.from({length: 30}, (_, index) => ({
    update: {'spec.note': `two  spaces <b> & it's \`${index}\``},
  }));
  const replay = shellWords(['kubectl', 'reconcile-stress', '--plan', planLine({version: 1, steps})]);
  const finding: Finding = {
    ...{rule: 'path-dependent', severity: 'error', object: {kind: 'Widget', name: 'a'}, message: 'it differs'},
    ...{evidence: [], details: Array(30).fill('word '.repeat(80)), planFile: 'plans/flip-0a1b2c3d.yaml', replay},
  };
  const failed = (fields: Partial<Finding> = {}) => report({verdict: 'fail', findings: [{...finding, ...fields}]});
  const blocksOf = (text: string) => new MarkdownIt().parse(text, {}).filter(({type}) => type === 'fence');

  it('is on one line in the terminal and in JUnit, under the saved plan', () => {
    const {text} = parseJunit(new JunitReport().render(failed())).cases['path-dependent']!;
    for (const shown of [drawReport(failed()), text])
      expect(shown).toContain(`    Saved plan: plans/flip-0a1b2c3d.yaml\n    Replay: ${replay}`);
  });

  it('has a block of its own in Markdown, even where the finding is cut', () => {
    const text = new MarkdownReport().render(failed());
    expect(text).toContain('Saved plan: `plans/flip-0a1b2c3d.yaml`');
    expect(blocksOf(text).find(({info}) => info === 'sh')?.content).toBe(`${replay}\n`);
  });

  it('is left out of Markdown, not cut, if it is too long for a comment', () => {
    const text = new MarkdownReport().render(failed({details: [], replay: replay.repeat(20)}));
    expect(text).toContain('too long to show here');
    expect(text).not.toContain('--plan');
  });

  it('keeps its spaces in HTML', () => {
    const {source} = drawFinding(finding, 0);
    expect(source).toContain('Saved plan: <code>plans/flip-0a1b2c3d.yaml</code>');
    const shown = /<pre class="command">(.*)<\/pre>/.exec(source)![1]!;
    expect(shown.replace(/&#(\d+);/g, (_, code) => String.fromCharCode(Number(code)))).toBe(replay);
  });
});
