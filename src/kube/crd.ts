import {groupOf, type KubeObject} from '../model/object.js';
import type {ResourceType} from './cluster.js';

export const CRD_TYPE: ResourceType = {
  resource: 'customresourcedefinitions.apiextensions.k8s.io',
  plural: 'customresourcedefinitions',
  apiVersion: 'apiextensions.k8s.io/v1',
  kind: 'CustomResourceDefinition',
  namespaced: false,
  verbs: [],
};

export function isCrd({kind, apiVersion}: KubeObject): boolean {
  return kind === CRD_TYPE.kind && groupOf({apiVersion}) === groupOf(CRD_TYPE);
}
