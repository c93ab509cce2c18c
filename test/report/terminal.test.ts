import {describe, expect, it} from 'vitest';
import type {Finding} from '../../src/model/report.js';
import {drawReport} from '../../src/report/terminal.js';
import {report} from './blank-report.js';

const finding: Finding = {
  rule: 'path-dependent',
  severity: 'error',
  object: {kind: 'Endpoints', name: 'web'},
  message: 'port is 9090',
  scenarios: ['flip'],
  steps: ['create it', 'flip it'],
  advice: 'Likely cause: a stale cache.',
  replay: 'kubectl reconcile-stress --seed 7',
  evidence: [1],
};

describe('the text report', () => {
  it('never gives 0 for 409s that nothing could see', () => {
    expect(drawReport(report())).toMatch(/409s: not observable.*--audit-log/s);
    const counts = {...report().counts, conflicts: 0, alreadyExists: 2};
    const text = drawReport(report({counts, sources: [{name: 'tap', coverage: 'exact'}]}));
    expect(text).toContain('409s: 0 Conflict, 2 AlreadyExists (tap: exact)');
  });

  it('ends with the findings and the verdict', () => {
    const lines = drawReport(report({verdict: 'fail', findings: [finding], seed: 7})).split('\n');
    expect(lines.slice(-8)).toEqual([
      '✗ path-dependent  Endpoints web  (flip)',
      '    port is 9090',
      '    1. create it',
      '    2. flip it',
      '    Likely cause: a stale cache.',
      '    Replay: kubectl reconcile-stress --seed 7',
      '',
      'FAIL  deploy/web  (1 error, 2.5s, seed 7)',
    ]);
  });

  it('shows faults, repeats and a declaration that can be pasted', () => {
    const skipped = {verdict: 'skipped' as const, trials: 0, reason: 'needs the tap'};
    const text = drawReport(
      report({
        counts: {...report().counts, provoked: {conflicts: 7, alreadyExists: 1}},
        scenarios: [
          {name: 'lag', verdict: 'fail', trials: 6, faults: {injected: 6, tookEffect: 4}},
          {name: 'missed', ...skipped},
          {name: 'crash', ...skipped},
        ],
        findings: [{...finding, reproduced: {failed: 4, tries: 5}, declaration: {retained: ['Secret']}}],
      }),
    );
    expect(text).toMatch(/lag .* 4 of 6 . fail/);
    expect(text).toContain('\n  missed, crash: needs the tap\n');
    expect(text).toContain('under injected faults, 7 Conflict, 1 AlreadyExists');
    expect(text).toContain('Failed again in 4 of 5 tries');
    expect(text).toContain('add to reconcile.yaml:\n\nintent:\n  retained:\n    - Secret\n');
  });

  it('fits 80 columns, and escapes what the cluster said', () => {
    const long = 'it said \x1b[2J\r\n so '.repeat(20);
    const object = {kind: 'Pod', name: `\x1b${'n'.repeat(250)}`};
    const row = {
      object,
      role: 'child' as const,
      changes: 1,
      bursts: 0,
      conflicts: null,
      alreadyExists: null,
      state: long,
    };
    const text = drawReport(
      report({
        objects: Array.from({length: 25}, (_, index) =>
          index === 0 ? row : {...row, object: finding.object, state: ''},
        ),
        scenarios: [{name: 'flip', verdict: 'skipped', trials: 0, reason: long}],
        findings: [{...finding, message: long, details: [long], steps: [long], advice: long}],
        masks: [{object: 'Pod', path: long, reason: long}],
        ...{subject: long, reasons: [long], residue: [long], limits: [long]},
      }),
    );
    expect(text).toContain('and 5 more objects');
    for (const line of text.split('\n')) expect(line).toMatch(/^\P{Cc}{0,80}$/u);
  });
});
