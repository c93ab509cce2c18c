import {join} from 'node:path';
import {expect, it} from 'vitest';
import {folderOf} from '../../../support/folder.js';
import {readJsonLines} from '../../watch/start-watch.js';
import {complaints, stressController} from '../run-stress.js';

const plan = (...steps: string[]) =>
  `--plan ${folderOf({'plan.yaml': `version: 1\nsteps: [create: {}, wait: settled, ${steps.join()}, end: faults, wait: settled]\n`})}`;
const UPDATE = 'update: {spec.size: 5}';

it('passes a controller that is slow to retry and to list again, and says meanwhile that it has failed', async () => {
  const {code, report} = await stressController('slow-to-recover', '--vary spec.size=3,5 --scenario errors,relist');
  expect(complaints(report)).toEqual([]);
  for (const {faults} of report.scenarios) expect(faults?.tookEffect).toBeGreaterThan(3);
  expect(code).toBe(0);
});

it('names the read after which a controller gave up', async () => {
  const fault = 'inject: {fault: errors, read: {verb: get, resource: configmaps}, code: 500}';
  const {report} = await stressController('error-is-final', `${plan(fault, UPDATE, 'wait: fault')} --timeout 5s`);
  expect(complaints(report)).toEqual([
    expect.stringMatching(
      /^error-terminal ConfigMap \(plan\): the controller got 500 on its get and did not try again/,
    ),
  ]);
});

it('reports a controller that keeps resuming from an expired version', async () => {
  const steps = plan('inject: {fault: relist, watch: Widget}', UPDATE, 'wait: published', 'pause: 1s');
  const {report} = await stressController('never-relists', `${steps} --timeout 5s`);
  expect(complaints(report)).toEqual([
    expect.stringMatching(/^error-terminal Widget \(plan\): .*watch ended with 410/),
  ]);
});

it('kills after every write, those of the deletion too, with fewer restarts than trials', async () => {
  const recording = join(folderOf({}), 'run.jsonl');
  const {report} = await stressController('finalizer', `--vary spec.size=3,5 --scenario crash --record ${recording}`);
  expect(complaints(report)).toEqual([]);
  expect(report.scenarios).toMatchObject([{faults: {injected: 7, tookEffect: 7}}]);
  const entries = readJsonLines(recording);
  expect(entries.map(({text}) => text)).toContainEqual(expect.stringMatching(/after its delete of ConfigMap/));
  expect(entries.filter(({event}) => event === 'started').length).toBeLessThan(7);
});

it('catches a controller that loses an update when the next one changes nothing', async () => {
  const steps = plan('burst: [{spec.size: 5}, {spec.size: 5}]');
  const {report} = await stressController('keeps-latest-event', `${steps} --timeout 5s`);
  expect(report.verdict, complaints(report).join()).toBe('fail');
});
