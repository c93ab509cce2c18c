import {describe, it} from 'vitest';
import {complaints, stressController} from '../run/stress/run-stress.js';

const stress = (name: string, flags: string) => stressController(name, `--seed 1 --no-shrink ${flags}`);
const STALE = '--vary spec.size=1,2 --scenario stale';

/** A plan of one update under this fault, with no space in it. */
function updateUnder(fault: object) {
  const faulted = [{inject: fault}, {update: {'spec.size': 4}}, {wait: 'fault'}, {end: 'faults'}];
  return JSON.stringify({version: 1, steps: [{create: {}}, {wait: 'settled'}, ...faulted, {wait: 'settled'}]});
}

describe.concurrent('needless-delete', () => {
  it('finds each thing that a controller does wrong with an out-of-date target', async ({expect}) => {
    const {code, report} = await stress('deletes-from-cache', STALE);
    const found = report.findings.map(({rule, message, steps}) => `${rule}: ${steps?.join('; ')}: ${message}`);
    expect(found).toHaveLength(3);
    for (const story of [
      /^needless-delete: .*delay the reply .* created it again/,
      /^needless-delete: .*as it was before its last update.* deleted it/,
      /^needless-delete: .*the old Widget sample being deleted.* deleted it/,
    ])
      expect(found).toContainEqual(expect.stringMatching(story));
    expect(code).toBe(1);
  });

  it('passes one that replaces a child on every change, and whose other deletes are guarded', async ({expect}) => {
    const {code, report} = await stress('confirms-deletes', STALE);
    expect(complaints(report)).toEqual([]);
    expect(report.scenarios).toMatchObject([{name: 'stale', verdict: 'pass', faults: {injected: 3, tookEffect: 3}}]);
    expect(code).toBe(0);
  });

  it('blames a delete during an update on the fault, once the same steps with no fault keep the child', async ({
    expect,
  }) => {
    const plan = updateUnder({fault: 'conflict', write: {verb: 'update', resource: 'configmaps'}});
    const {code, report} = await stress('deletes-on-conflict', `--controllers none --plan ${plan}`);
    expect(complaints(report)).toEqual([expect.stringMatching(/^needless-delete ConfigMap .*with no fault keep it/)]);
    expect(code).toBe(1);
  });

  it('does not where they delete it too', async ({expect}) => {
    const plan = updateUnder({fault: 'lag', watch: 'widgets', by: '500ms'});
    const {code, report} = await stress('confirms-deletes', `--controllers none --plan ${plan}`);
    expect(complaints(report)).toEqual([]);
    expect(code).toBe(0);
  });
});
