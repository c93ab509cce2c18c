import {join} from 'node:path';
import {expect, it} from 'vitest';
import {widgetCrd} from '../../../../src/demo/manifests.js';
import {kubectl} from '../../../support/control-plane.js';
import {manifest} from '../../../support/controllers.js';
import {folderOf} from '../../../support/folder.js';

it('names a CRD that is too old for the sandbox, and the fix', async () => {
  const folder = folderOf({'crd.json': JSON.stringify({...widgetCrd, apiVersion: 'apiextensions.k8s.io/v1beta1'})});
  const files = ['-f', join(folder, 'crd.json'), '-f', manifest('sample.yaml')];
  const {code, stderr} = await kubectl(['reconcile-stress', '--sandbox', ...files]);
  expect(stderr).toMatch(/crd\.json:1: The CRD widgets\.example\.com is apiextensions\.k8s\.io\/v1beta1.* Convert it/);
  expect(code).toBe(2);
});
