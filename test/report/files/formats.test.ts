import fc from 'fast-check';
import MarkdownIt from 'markdown-it';
import {describe, expect, it} from 'vitest';
import type {Policy} from '../../../src/model/settings.js';
import type {Finding, Report} from '../../../src/model/report.js';
import {JsonReport} from '../../../src/report/files/json.js';
import {JunitReport} from '../../../src/report/files/junit.js';
import {MarkdownReport} from '../../../src/report/files/markdown.js';
import {drawReport} from '../../../src/report/terminal.js';
import {report} from '../blank-report.js';
import {parseJunit} from './read-back.js';

const finding = (fields: Partial<Finding> = {}): Finding => ({
  ...{rule: 'hot-loop', severity: 'error', object: {kind: 'Widget', name: 'a'}, message: 'it loops', evidence: [4, 9]},
  ...fields,
});

function junit(fields: Partial<Report>, policy?: Policy) {
  const format = new JunitReport();
  const settings = {timeoutMs: 1, quietMs: 1, policy};
  format.take({type: 'run', command: 'watch', subject: 'a', settings, seq: 1, at: 0});
  return parseJunit(format.render(report(fields)));
}

describe('JUnit', () => {
  it('has a case for each scenario, and for a finding from none', () => {
    const {cases, outcomes} = junit({
      command: 'stress',
      verdict: 'fail',
      scenarios: [
        {name: 'burst', verdict: 'pass', trials: 1},
        {name: 'flip', verdict: 'fail', trials: 1},
        {name: 'drift', verdict: 'inconclusive', trials: 1, reason: 'a gap'},
        {name: 'lag', verdict: 'skipped', trials: 0, reason: 'needs the tap'},
      ],
      findings: [finding({scenarios: ['flip'], steps: ['set it']}), finding({rule: 'controller-crashed'})],
    });
    expect(outcomes).toEqual({
      ...{burst: 'passed', flip: 'failure', drift: 'error', lag: 'skipped'},
      'controller-crashed': 'failure',
    });
    expect(cases.flip!.text).toMatch(/it loops\s+1\. set it\s+Evidence: .* 4, 9/);
  });

  it('shows an inconclusive run as errors', () => {
    const doubted: Partial<Report> = {verdict: 'inconclusive', reasons: ['It was cut off.']};
    expect(new Set(Object.values(junit(doubted).outcomes))).toEqual(new Set(['error']));
    const {cases} = junit({...doubted, command: 'stress', scenarios: [{name: 'flip', verdict: 'pass', trials: 1}]});
    expect(cases.run).toMatchObject({outcome: 'error', message: 'It was cut off.'});
  });

  it.each([
    [undefined, 'skipped'],
    [[{rule: 'self.spec.size > 0'}], 'passed'],
  ])('shows expectation-failed, with expect %j, as %s', (rules, outcome) => {
    const format = new JunitReport();
    const settings = {timeoutMs: 1, quietMs: 1, expect: rules};
    const object = {apiVersion: 'v1', kind: 'Widget', metadata: {name: 'a'}};
    format.take({type: 'run', command: 'watch', subject: 'a', settings, seq: 1, at: 0});
    format.take({
      type: 'object',
      event: 'listed',
      resource: 'widgets',
      role: 'target',
      tree: 'a',
      object,
      seq: 2,
      at: 0,
    });
    expect(parseJunit(format.render(report())).outcomes['expectation-failed']).toBe(outcome);
  });

  it.each([
    ['warning', {}, 'passed'],
    ['warning', {strict: true}, 'failure'],
    ['warning', {failOn: ['hot-loop']}, 'failure'],
    ['error', {allow: ['hot-loop']}, 'passed'],
  ] as Array<[Finding['severity'], Policy, string]>)(
    'shows severity %s under %j as %s',
    (severity, policy, outcome) => {
      const {cases} = junit({verdict: outcome === 'passed' ? 'pass' : 'fail', findings: [finding({severity})]}, policy);
      expect(cases['hot-loop']).toMatchObject({outcome, text: expect.stringContaining('it loops')});
    },
  );
});

const markdown = new MarkdownIt({html: true, linkify: true});
const tagsOf = (each: Report) => markdown.render(new MarkdownReport().render(each)).match(/<[^>]*>/g);

it('keeps any text as text in every format', () => {
  const pieces = [
    ...['<b>', '</details>', ']]>', '&amp;', '"', "'", '`', '```', '|', '\\', '\n', '\r', ' ', '# ', '**a**'],
    ...['[a](b)', 'www.example.com', '\u001b[31m', '\u009b', '\0', '\u202e', '\ud800', '\uffff', '😀'],
  ];
  const holding = (text: string) =>
    report({
      verdict: 'fail',
      subject: text,
      reasons: [text],
      limits: [text],
      residue: [text],
      sources: [{name: 'logs', coverage: 'lower-bound', unavailable: text}],
      scenarios: [{name: 'flip', verdict: 'fail', trials: 1, reason: text}],
      objects: [
        {
          object: {kind: 'A', name: text},
          role: 'target',
          changes: 1,
          bursts: 0,
          conflicts: 0,
          alreadyExists: 0,
          state: text,
        },
      ],
      findings: [
        finding({object: {kind: text, name: text}, message: text, details: [text], steps: [text], replay: text}),
      ],
    });
  const plainTags = tagsOf(holding('plain'));
  const texts = fc.array(fc.constantFrom(...pieces), {minLength: 1}).map((parts) => parts.join(''));
  fc.assert(
    fc.property(texts, (text) => {
      fc.pre(text.trim() !== '');
      const each = holding(text);
      const [json, xml, md] = [new JsonReport(), new JunitReport(), new MarkdownReport()].map((one) =>
        one.render(each),
      );
      for (const output of [json, xml, md, drawReport(each)]) expect(output).not.toMatch(/(?!\n)[\p{Cc}\u202e]/u);
      expect(JSON.parse(json!)).toEqual(each);
      expect(parseJunit(xml!).outcomes.flip).toBe('failure');
      expect(tagsOf(each)).toEqual(plainTags);
    }),
    {seed: 1, numRuns: 40},
  );
});

it('keeps Markdown small enough for a comment, and says what it left out', () => {
  const long = Array.from({length: 500}, () => 'word '.repeat(60));
  const findings = long.map((message) => finding({message}));
  const text = new MarkdownReport().render(report({verdict: 'fail', findings, reasons: long, limits: long}));
  expect(text.length).toBeLessThan(65_536);
  expect(text).toMatch(/and \d+ more; a \.json report lists them/);
});
