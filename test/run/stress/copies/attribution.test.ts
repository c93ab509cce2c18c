import {expect, it} from 'vitest';
import {RUN_LABEL} from '../../../../src/cleanup/run-labels.js';
import {widgetType} from '../../../../src/demo/resources.js';
import type {Cluster} from '../../../../src/kube/cluster.js';
import {Attribution} from '../../../../src/run/stress/copies/attribution.js';
import {Copy} from '../../../../src/run/stress/copies/copy.js';
import {CopyNaming} from '../../../../src/run/stress/reach/copy-naming.js';

const RUN = 'bcdfg';
let uids = 0;
const object = (kind: string, name: string, labels = {}) => ({
  apiVersion: 'v1',
  kind,
  metadata: {name, namespace: 'home', uid: `uid-${++uids}`, labels},
});

/** A copy of the singleton `cluster` that has just been sent to the server. */
function singleton(isSandbox: boolean) {
  const subject = {target: {type: widgetType, object: object('Widget', 'cluster')}, inputs: [], shared: []};
  const naming = new CopyNaming(RUN, 0, 'renamed', 'home', {...subject, isSingleton: true});
  const copy = Object.assign(new Copy({} as Cluster, subject, naming), {hasSentTarget: true});
  const attribution = new Attribution(RUN, isSandbox);
  attribution.add(copy);
  return {copy, attribution};
}

it("takes an object with a singleton's name for the copy only if it has the run's label", () => {
  const {copy, attribution} = singleton(true);
  expect(attribution.ofObject(object('Widget', 'cluster', {[RUN_LABEL]: RUN}))).toBe(copy);
  expect(attribution.ofObject(object('Widget', 'cluster'))).toBeUndefined();
});

it('goes by a likeness of names only in a sandbox, and only until the copy is removed', () => {
  expect(singleton(false).attribution.ofObject(object('Secret', 'cluster-token'))).toBeUndefined();
  const {copy, attribution} = singleton(true);
  expect(attribution.ofObject(object('Secret', 'cluster-token'))).toBe(copy);
  expect(attribution.ofObject(object('Secret', 'token', {instance: 'cluster'}))).toBe(copy);
  expect(attribution.ofObject(object('Secret', 'clusterwide'))).toBeUndefined();
  attribution.release(copy);
  expect(attribution.ofObject(object('Secret', 'cluster-token'))).toBeUndefined();
});

it('gives the copy a create with a like name, and not an update to what was there before', () => {
  const {copy, attribution} = singleton(true);
  const address = {resource: 'configmaps', namespace: 'home', name: 'cluster-lock'};
  expect(attribution.ofWrite({...address, verb: 'create'})).toBe(copy);
  expect(attribution.ofWrite({...address, verb: 'update', code: 200})).toBeUndefined();
});

it("finds the copy in the controller's output, and never lets the name alone open the tap's guard", () => {
  const {copy, attribution} = singleton(false);
  expect(attribution.ofLine('reconciling name="cluster"')).toBe(copy);
  expect(attribution.ofText('home/cluster')).toBeUndefined();
});
