import {join} from 'node:path';
import type {Report} from '../../../src/model/report.js';
import {kubectl, type KubectlResult} from '../../support/control-plane.js';
import {controllerCommand, manifest} from '../../support/controllers.js';

export const fixture = (name: string) => join(import.meta.dirname, 'fixtures', `${name}.yaml`);

export function withReport({code, stdout, stderr}: KubectlResult) {
  if (code === 2) throw new Error(`It could not run: ${stderr}`);
  return {code, stdout, stderr, report: JSON.parse(stdout) as Report};
}

/** The findings and doubts in a form that makes a failed assertion readable. */
export const complaints = ({findings, reasons}: Report) => [
  ...findings.map(({rule, object, message, scenarios, details = []}) =>
    [`${rule} ${object.kind} (${scenarios?.join()}): ${message}`, ...details].join('\n'),
  ),
  ...reasons,
];

/** Stresses a test controller in a sandbox of its own. */
export async function stressController(name: string, flags: string, sample = 'sample.yaml') {
  const files = ['-f', manifest('crd.yaml'), '-f', manifest(sample)];
  const args = [...files, '--sandbox', '-ojson', ...flags.split(' '), '--', ...(await controllerCommand(name))];
  return withReport(await kubectl(['reconcile-stress', ...args]));
}
