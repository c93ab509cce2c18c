import {expect, it} from 'vitest';
import {withReport} from '../stress/run-stress.js';
import {useControlPlane} from '../../support/control-plane.js';
import {controllerCommand, installWidgets, manifest} from '../../support/controllers.js';

const plane = useControlPlane({controllers: 'none', prepare: installWidgets});

it.each([
  ['timestamp-loop', {rule: 'hot-loop', object: {kind: 'Widget', name: 'sample'}, path: 'status.lastReconcileTime'}],
  ['field-fight', {rule: 'field-fight', object: {kind: 'ConfigMap', name: 'sample-config'}, path: 'data.theme'}],
])('fails %s, and names the object and the field', async (controller, finding) => {
  const namespace = await plane.namespace();
  await plane.kubectl(['apply', '-n', namespace, '-f', manifest('sample.yaml')]);
  const args = [
    'widget/sample',
    '-n',
    namespace,
    '--for',
    '6s',
    '-ojson',
    '--',
    ...(await controllerCommand(controller)),
  ];
  const {code, report} = withReport(await plane.kubectl(['reconcile-watch', ...args]));
  await plane.kubectl(['delete', '-n', namespace, 'widget/sample']);
  expect(report.findings).toMatchObject([finding]);
  expect(report.findings[0]!.message).toContain(finding.path);
  expect(code).toBe(1);
});
