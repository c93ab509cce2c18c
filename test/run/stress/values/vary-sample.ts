import type {ResourceType} from '../../../../src/kube/cluster.js';
import {discoveryOf} from '../../../../src/kube/discovery.js';
import {parseVary} from '../../../../src/run/stress/values/vary.js';

const type: ResourceType = {
  resource: 'widgets.example.com',
  plural: 'widgets',
  apiVersion: 'example.com/v1',
  kind: 'Widget',
  namespaced: true,
  verbs: ['get', 'list', 'watch', 'create'],
};
const object = {apiVersion: type.apiVersion, kind: type.kind, metadata: {name: 'a'}, spec: {size: 2, ports: [{}]}};
const served = [{type, group: 'example.com', version: 'v1', singular: 'widget', shortNames: []}];

/** `--vary TEXT`, for a run on one Widget. */
export const vary = (text: string) =>
  parseVary(text, {target: {type, object}, inputs: [], shared: []}, discoveryOf({served, broken: []}));
