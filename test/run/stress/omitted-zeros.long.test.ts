import {mkdtempSync, rmSync, writeFileSync} from 'node:fs';
import {tmpdir} from 'node:os';
import {join} from 'node:path';
import {afterAll, expect, it} from 'vitest';
import {widgetCrd} from '../../../src/demo/manifests.js';
import {withValue} from '../../../src/model/path.js';
import {kubectl} from '../../support/control-plane.js';
import {controllerCommand, manifest} from '../../support/controllers.js';
import {complaints, withReport} from './run-stress.js';

const folder = mkdtempSync(join(tmpdir(), 'omitted-zeros-'));
afterAll(() => rmSync(folder, {recursive: true}));

/** Widgets get a field `enabled`, with this schema. */
async function stress(enabled: {type: 'boolean'; default?: boolean}) {
  const path = ['spec', 'versions', 0, 'schema', 'openAPIV3Schema', 'properties', 'spec', 'properties', 'enabled'];
  const crd = join(folder, 'crd.json');
  writeFileSync(crd, JSON.stringify(withValue(widgetCrd, path, enabled)));
  const flags = '--sandbox --controllers none -ojson --seed 1 --no-shrink --timeout 8s --scenario offline';
  const vary = '--vary spec.size=3,4 --vary spec.enabled=true,false';
  const args = ['-f', crd, '-f', manifest('sample.yaml'), ...`${flags} ${vary}`.split(' ')];
  return withReport(await kubectl(['reconcile-stress', ...args, '--', ...(await controllerCommand('omits-zeros'))]));
}

it("passes a controller whose update drops a false that means the same as the field's absence", async () => {
  const {code, report} = await stress({type: 'boolean'});
  expect(complaints(report)).toEqual([]);
  expect(report.residue).toContain('Widget sample: spec.enabled');
  expect(code).toBe(0);
});

it('fails it where the server then puts back a default of true', async () => {
  const {code, report} = await stress({type: 'boolean', default: true});
  expect(complaints(report)).toEqual([
    expect.stringMatching(/^path-dependent Widget .*spec\.enabled is false; .*true/),
  ]);
  expect(code).toBe(1);
});
