import {spawnSync} from 'node:child_process';
import {readFileSync} from 'node:fs';
import {expect, test} from 'vitest';
import {HEADER} from '../../src/files/recording.js';
import type {Report} from '../../src/model/report.js';
import {drawReport} from '../../src/report/terminal.js';
import {root} from '../catalogue/run-program.js';
import {text, useFolder} from '../run/check/saved-files.js';
import {report} from './blank-report.js';

const save = useFolder();
const finding = {
  rule: 'not-converged',
  severity: 'error' as const,
  object: {kind: 'Widget', name: 'a'},
  message: 'it is behind',
  evidence: [],
};

test('2,000 findings fit a few screens, and the files hold them all', () => {
  const objects = Array.from({length: 2000}, (_, index) => ({
    ...{type: 'object', event: 'listed', resource: 'widgets.example.com', role: 'target', tree: `u${index}`},
    object: {
      ...{apiVersion: 'example.com/v1', kind: 'Widget', spec: {}, status: {observedGeneration: 1}},
      metadata: {name: `widget-${index}`, namespace: 'shop', uid: `u${index}`, generation: 2, resourceVersion: '1'},
    },
  }));
  const entries = [
    {type: 'run', command: 'watch', subject: 'widgets', settings: {timeoutMs: 30_000, quietMs: 2000}},
    ...objects,
    {type: 'end', reason: 'finished', at: 600_000},
  ];
  const path = save(
    'run.jsonl',
    text([HEADER, ...entries.map((entry, index) => JSON.stringify({seq: index + 1, at: 0, ...entry}))]),
  );
  const [json, xml] = [save('report.json'), save('report.xml')];
  const args = [path, '--report', json, '--report', xml];
  const {status, stdout, stderr} = spawnSync(`${root}/bin/kubectl-reconcile_check`, args, {encoding: 'utf8'});
  expect(status, stdout + stderr).toBe(1);
  expect(stdout.match(/^✗ /gm)).toHaveLength(20);
  expect(stdout).toMatch(/and 1980 more findings: 1980 [a-z-]+; -o json and --report list them/);
  expect(stdout).toContain('(2000 errors, ');
  expect(Buffer.byteLength(stdout + stderr)).toBeLessThan(20_000);
  expect((JSON.parse(readFileSync(json, 'utf8')) as Report).findings).toHaveLength(2000);
  expect(new Set(readFileSync(xml, 'utf8').match(/widget-\d+/g)).size).toBe(2000);
});

test('a rule with one finding is shown among thousands of another', () => {
  const findings = [...Array(2000).fill(finding), {...finding, rule: 'stale-write', severity: 'warning'}];
  expect(drawReport(report({findings}))).toContain('! stale-write');
});

test('long texts and lists are cut, with a pointer to the rest', () => {
  const [long, many] = ['word '.repeat(100_000), Array<string>(5000).fill('an item')];
  const findings = [{...finding, message: long, details: many}];
  const drawn = drawReport(report({findings, limits: [long, ...many], reasons: many})).replace(/\s+/g, ' ');
  expect(drawn.length).toBeLessThan(6000);
  expect(drawn.match(/-o json has the rest/g)).toHaveLength(2);
  expect(drawn.match(/and 497[01] more; -o json lists them/g)).toHaveLength(3);
});
