import {readFileSync} from 'node:fs';
import {join} from 'node:path';
import {expect, it} from 'vitest';
import {complaints, withReport} from '../run/stress/run-stress.js';
import {kubectl} from '../support/control-plane.js';
import {folder, useGoOperator} from './go-operator.js';

const {binary, scratch} = useGoOperator();

/** The runs take turns, since the operator serves its webhooks on the one port that its manifests name. */
async function stress(name: string, flags: string) {
  const [log, record] = [join(scratch, `${name}.log`), join(scratch, `${name}.jsonl`)];
  const command = ['sh', '-c', 'exec "$0" 2>>"$1"', binary, log];
  const args = [
    ...`reconcile-stress -k config/default --sandbox -ojson --seed=1 ${flags}`.split(' '),
    '--record',
    record,
  ];
  const result = await kubectl([...args, '--', ...command], {cwd: folder});
  const specsOf = (kind: string) =>
    readFileSync(record, 'utf8')
      .trimEnd()
      .split('\n')
      .map((line) => JSON.parse(line))
      .filter(({type, object}) => type === 'object' && object.kind === kind)
      .map(({object}) => object.spec);
  return {result, specsOf, log: () => readFileSync(log, 'utf8')};
}

it('passes from config/default, with its admission webhooks called, also across restarts', async () => {
  const {result, specsOf, log} = await stress(
    'v1',
    '-f config/samples --scenario flip,offline,crash --vary spec.replicas=1,2',
  );
  const {code, report} = withReport(result);
  expect(code, complaints(report).join('\n')).toBe(0);
  expect(
    report.scenarios
      .filter(({verdict}) => verdict === 'pass')
      .map(({name}) => name)
      .sort(),
  ).toEqual(['crash', 'flip', 'offline']);
  // Neither the sample nor the CRD sets it.
  expect(new Set(specsOf('Site').map(({logLevel}) => logLevel))).toEqual(new Set(['info']));
  expect(log()).toMatch(/Defaulting[^]*Validating/);
});

it('stresses a sample of the older version through the conversion webhook', async () => {
  const {result, specsOf, log} = await stress(
    'v1beta1',
    '-f config/samples/v1beta1 --scenario flip --vary spec.size=1,3',
  );
  const {code, report} = withReport(result);
  expect(code, complaints(report).join('\n')).toBe(0);
  // The controller reads only v1, which has no size.
  expect(new Set(specsOf('Deployment').map(({replicas}) => replicas))).toEqual(new Set([1, 3]));
  expect(log()).toContain('Converting to v1');
});

it("quotes the validating webhook's refusal of a given value", async () => {
  const {result} = await stress(
    'refused',
    '-f config/samples --scenario flip --vary spec.image=nginx:1.27,nginx:latest',
  );
  expect(result.stdout + result.stderr).toContain('spec.image must name a version');
  expect([2, 3]).toContain(result.code);
});
