import {mkdtempSync, rmSync, writeFileSync} from 'node:fs';
import {tmpdir} from 'node:os';
import {join} from 'node:path';
import {afterAll, describe, it} from 'vitest';
import {sampleWidget, widgetCrd} from '../../src/demo/manifests.js';
import {complaints, stressController, withReport} from '../run/stress/run-stress.js';
import {kubectl} from '../support/control-plane.js';
import {controllerCommand} from '../support/controllers.js';

const folder = mkdtempSync(join(tmpdir(), 'verdicts-'));
afterAll(() => rmSync(folder, {recursive: true}));

function saved(name: string, content: object) {
  writeFileSync(join(folder, name), JSON.stringify(content));
  return join(folder, name);
}

const stress = (name: string, flags: string) =>
  stressController(name, `--seed 1 --no-shrink --controllers none ${flags}`);
const NOTE = '--vary spec.note=hello,null --scenario remove';

describe.concurrent('a verdict', () => {
  it('looks at a suspect again, and warns if it has healed', async ({expect}) => {
    const {code, report, stderr} = await stress('late-removal', NOTE);
    expect(stderr).toMatch(/Suspect \(remove\): ConfigMap sample-config differs in data\.note\. Looking again 90s/);
    expect(stderr).toMatch(/Suspect \(remove\): .* data\.note\. Nothing has changed for [^]*Looking again/);
    expect(complaints(report)).toEqual([
      expect.stringMatching(/^slow-convergence Widget \(remove\): the right state came \d\d/),
    ]);
    expect(code).toBe(0);
  });

  it('fails the same controller once --timeout is given, and shows the finding at once', async ({expect}) => {
    const {code, report, stderr} = await stress('late-removal', `${NOTE} --timeout 5s`);
    expect(report.findings).toMatchObject([
      {rule: 'path-dependent', advice: expect.stringMatching(/^Removing spec\.note/)},
    ]);
    expect(stderr).toContain('Found an error, path-dependent, on ConfigMap sample-config');
    expect(code).toBe(1);
  });

  it('calls a race among fresh objects by its name, once, and blames no value', async ({expect}) => {
    const {code, report} = await stress('status-race', '--scenario flip,metadata --timeout 8s');
    expect(report.findings, complaints(report).join('\n')).toMatchObject([
      {rule: 'nondeterministic', path: 'status.phase'},
    ]);
    expect(report.fields.filter(({reason}) => reason?.includes('healthy'))).toEqual([]);
    expect(code).toBe(1);
  });

  it('warns of a made-up value that gives an invalid child, and drops it', async ({expect}) => {
    const {code, report} = await stress('invalid-for-note', '--scenario remove');
    expect(complaints(report)).toEqual([
      expect.stringMatching(/^invalid-child ConfigMap .*spec\.note=[^]*Invalid value: "note /),
    ]);
    expect(report.fields).toContainEqual(expect.objectContaining({field: 'spec.note', outcome: 'left-out'}));
    expect(code).toBe(0);
  });

  it('only warns, too, if the invalid child is tried long after fresh objects have come to rest', async ({expect}) => {
    const {code, report} = await stress('invalid-later', '--scenario flip,remove --parallel 4');
    expect(complaints(report)).toEqual([expect.stringMatching(/^invalid-child ConfigMap .*spec\.note=/)]);
    expect(code).toBe(0);
  });

  it("fails the same controller for the user's own value", async ({expect}) => {
    const {code, report} = await stress('invalid-for-note', `${NOTE} --timeout 6s`);
    expect(report.findings.map(({rule}) => rule)).toEqual(['write-stuck']);
    expect(code).toBe(1);
  });

  it('drops a made-up value with which the controller deletes the object', async ({expect}) => {
    const {code, report} = await stress('deletes-when-noted', '--scenario metadata');
    expect(report.fields).toContainEqual(
      expect.objectContaining({field: 'spec.note', reason: 'the controller deletes the object with it'}),
    );
    expect([code, complaints(report)]).toEqual([0, []]);
  });

  it('keeps every value of a controller with one worker', async ({expect}) => {
    const {code, report} = await stress('one-worker', '--scenario metadata');
    expect(report.fields.filter(({reason}) => /healthy|rest/.test(reason ?? ''))).toEqual([]);
    expect(report.fields.filter(({outcome}) => outcome === 'varied').length).toBeGreaterThanOrEqual(4);
    expect([code, complaints(report)]).toEqual([0, []]);
  });

  it('says that the controller is waiting for its application, and quotes it', async ({expect}) => {
    const {code, report} = await stress(
      'waits-for-application',
      '--vary spec.size=3,5 --scenario burst,metadata --timeout 6s',
    );
    expect(report.findings).toEqual([]);
    expect(report.reasons.join()).toMatch(
      /waiting for its application.*lookup sample\.reconcile-\w+\.svc: no such host.*metadata.*without --sandbox/,
    );
    expect(code).toBe(3);
  });

  it("says that it waits for an exec's output, and judges it once reconcile.yaml has a reply", async ({expect}) => {
    const flags = '--seed 1 --vary spec.size=3,5 --scenario metadata';
    const waiting = await stressController('asks-its-pod', `${flags} --timeout 8s`);
    expect(complaints(waiting.report)).toEqual([
      expect.stringMatching(/waiting for its application.*keeps running "widgetctl status".*under exec in reconcile/),
    ]);
    expect(waiting.report.limits.join()).toContain('execs succeeded with no output: "widgetctl status"');

    const config = saved('reconcile.yaml', {version: 1, exec: [{command: 'widgetctl status', stdout: 'up'}]});
    const replied = await stressController('asks-its-pod', `${flags} --config ${config}`);
    expect(replied.report.limits.join()).toContain('got their replies from reconcile.yaml: "widgetctl status"');
    expect([waiting.code, replied.code]).toEqual([3, 0]);
  });

  it('tries a field that names a child, and finds the child that is left behind', async ({expect}) => {
    const crd: any = structuredClone(widgetCrd);
    const properties = {childName: {type: 'string'}};
    crd.spec.versions[0].schema.openAPIV3Schema.properties.spec = {type: 'object', required: ['childName'], properties};
    const items = [crd, {...sampleWidget, spec: {childName: 'first'}}];
    const file = saved('renamed.json', {apiVersion: 'v1', kind: 'List', items});
    const flags = '--sandbox -ojson --seed 1 --no-shrink --scenario flip --timeout 5s --'.split(' ');
    const command = await controllerCommand('keeps-renamed-child');
    const {code, report} = withReport(await kubectl(['reconcile-stress', '-f', file, ...flags, ...command]));
    expect(complaints(report)).toEqual([expect.stringMatching(/^path-dependent ConfigMap \(flip\): it is left over/)]);
    expect(code).toBe(1);
  });

  it('excuses nothing by a dial that healthy fresh objects have too', async ({expect}) => {
    const {code, report} = await stress('probes-application', `${NOTE} --timeout 5s`);
    expect(report.findings).toMatchObject([{rule: 'path-dependent', path: 'data.note'}]);
    expect(code).toBe(1);
  });

  it('leaves a field alone once the controller has declined a made-up update to it', async ({expect}) => {
    const {code, report} = await stress('declines-shrinking', '--scenario flip');
    expect(report.limits.join()).toMatch(/declined an update to spec\.size.*A smaller size is not supported/);
    expect([code, complaints(report)]).toEqual([0, []]);
  });

  it('fails one that does not decline, and never gets there', async ({expect}) => {
    const {code, report} = await stress('stuck-shrinking', '--scenario flip --timeout 6s');
    expect(report.findings).toMatchObject([{rule: 'path-dependent', path: 'data.size'}]);
    expect(code).toBe(1);
  });

  it('restarts a controller that hangs, blames no trial for it, and does not pass', async ({expect}) => {
    const flags = '--vary spec.size=3,5 --scenario flip --timeout 6s';
    const {code, report} = await stress('hangs-on-shrinking', flags);
    expect(report.findings).toEqual([]);
    expect(report.reasons.join()).toMatch(/stopped reacting to any object for 6s.*Updates to spec\.size/);
    expect(code).toBe(3);
  });

  it('says what the budget left out, and does not pass without a trial of each scenario', async ({expect}) => {
    const {code, report, stderr} = await stress('correct', '--vary spec.size=3,5 --budget 1s');
    expect(stderr).toContain('of the budget left');
    expect(report.limits.join()).toMatch(/The budget of 1s left out \d+ of \d+ trials on Widget sample \(burst \d/);
    expect([code, report.findings]).toEqual([3, []]);
  });

  it('takes a spec whose right output is nothing as a reference', async ({expect}) => {
    const file = join(import.meta.dirname, '..', '..', 'docs', 'examples', 'endpoints.yaml');
    const flags = '--sandbox -ojson --seed 1 --no-shrink --scenario metadata --timeout 10s --vary'.split(' ');
    const {code, report} = withReport(
      await kubectl(['reconcile-stress', '-f', file, ...flags, 'spec.selector=null,{app: web}']),
    );
    expect([code, complaints(report)]).toEqual([0, []]);
  });
});
