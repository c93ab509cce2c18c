import {mkdtempSync, rmSync, writeFileSync} from 'node:fs';
import {tmpdir} from 'node:os';
import {join} from 'node:path';
import {afterAll, expect, it} from 'vitest';
import {widgetCrd} from '../../src/demo/manifests.js';
import {valueAt, withValue} from '../../src/model/path.js';
import {complaints, withReport} from '../run/stress/run-stress.js';
import {kubectl} from '../support/control-plane.js';
import {controllerCommand, manifest} from '../support/controllers.js';

const folder = mkdtempSync(join(tmpdir(), 'every-field-'));
afterAll(() => rmSync(folder, {recursive: true}));

const [text, number] = [{type: 'string'}, {type: 'integer', minimum: 1}];
const object = (properties: object, required?: string[]) => ({type: 'object', properties, required});
const tuning = (count: number) =>
  object(Object.fromEntries(Array.from({length: count}, (_, index) => [`f${index}`, number])));
const metrics = object({enabled: {type: 'boolean'}, port: number});

/** Widgets get these fields too. */
async function stress(controller: string, fields: object) {
  const path = ['spec', 'versions', 0, 'schema', 'openAPIV3Schema', 'properties', 'spec', 'properties'];
  const crd = join(folder, `${controller}.json`);
  writeFileSync(crd, JSON.stringify(withValue(widgetCrd, path, {...(valueAt(widgetCrd, path) as any), ...fields})));
  const flags = '--sandbox --controllers garbagecollector -ojson --seed 1 --no-shrink --timeout 10s --scenario fields';
  const args = ['-f', crd, '-f', manifest('sample.yaml'), ...flags.split(' '), '--budget', 'none'];
  return withReport(await kubectl(['reconcile-stress', ...args, '--', ...(await controllerCommand(controller))]));
}

it.concurrent('passes a correct controller with switches, required fields and a name that it looks up', async () => {
  const backup = object({bucket: text, copies: number}, ['bucket']);
  const fields = {minAvailable: number, metrics, backup, zones: {type: 'array', items: text}, tuning: tuning(3)};
  const {code, report} = await stress('follows-many-fields', fields);
  expect(complaints(report)).toEqual([]);
  expect(report.fieldCounts).toEqual([{target: 'Widget sample', inSchema: 14, tried: 14, updated: 13}]);
  expect(report.fields).toContainEqual(expect.objectContaining({field: 'spec.secretName', outcome: 'left-out'}));
  expect(code).toBe(0);
});

it.concurrent('names each field that a controller mishandles, and goes on after a crash', async () => {
  const fields = {minAvailable: number, login: object({user: text, realm: text}), tuning: tuning(40)};
  const {code, report} = await stress('mishandles-fields', fields);
  const byRule = (rule: string) => report.findings.filter((finding) => finding.rule === rule);
  const crashes = byRule('controller-crashed').map(({message}) => message);
  expect(crashes).toContain('the controller exited by itself, with exit code 2, on an object with spec.login={}');
  // Only the trials of single fields start from an object with a user and no realm.
  expect(crashes).toContainEqual(expect.stringMatching(/, and not on one that differs only in spec.login.realm$/));
  expect(crashes.filter((message) => !message.includes('spec.login'))).toEqual([]);
  expect(byRule('path-dependent')).toMatchObject([
    {
      path: 'data.f37',
      steps: ['create Widget sample with spec.tuning.f37=2', expect.stringMatching(/remove spec.tuning.f37$/)],
    },
  ]);
  expect(byRule('field-ignored')).toMatchObject([{path: 'spec.minAvailable', severity: 'warning'}]);
  expect(code).toBe(1);
});

it.concurrent('finds a field that is applied only along with others', async () => {
  const {code, report} = await stress('compares-some-fields', {tuning: tuning(7)});
  expect(complaints(report)).toEqual([expect.stringMatching(/^path-dependent ConfigMap \(fields\): data\.f5 /)]);
  expect(code).toBe(1);
});

it.concurrent('finds state that is carried from one object to the next', async () => {
  const {code, report} = await stress('keeps-a-global', {metrics});
  expect(report.findings.filter(({severity}) => severity === 'error')).toMatchObject([
    {rule: 'path-dependent', path: 'data.scrape', advice: expect.stringContaining('global variable')},
  ]);
  expect(code).toBe(1);
});

it.concurrent('leaves out a made-up name for which a controller silently makes nothing', async () => {
  const {code, report} = await stress('waits-for-issuer', {issuerName: text, tuning: tuning(3)});
  expect(complaints(report)).toEqual([]);
  const leftOut = {field: 'spec.issuerName', outcome: 'left-out', reason: 'it refers to nothing'};
  expect(report.fields).toContainEqual(expect.objectContaining(leftOut));
  expect(code).toBe(0);
});

it.concurrent('restarts a controller that hangs after a value, and goes on without that value', async () => {
  const {code, report} = await stress('hangs-on-time-limit', {idleSeconds: number, tuning: tuning(3)});
  expect(complaints(report)).toEqual([expect.stringMatching(/stopped reacting.*spec\.idleSeconds.* not tried again/)]);
  expect(report.fields).toContainEqual(expect.objectContaining({field: 'spec.tuning.f2', outcome: 'varied'}));
  expect(code).toBe(3);
});
