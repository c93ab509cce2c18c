import {hasCode} from './api-error.js';
import type {Cluster, ResourceType} from './cluster.js';

export const PODS: ResourceType = {
  resource: 'pods',
  plural: 'pods',
  apiVersion: 'v1',
  kind: 'Pod',
  namespaced: true,
  verbs: ['list', 'watch'],
};

export const SECRETS: ResourceType = {
  resource: 'secrets',
  plural: 'secrets',
  apiVersion: 'v1',
  kind: 'Secret',
  namespaced: true,
  verbs: ['list', 'watch'],
};

export const NAMESPACES: ResourceType = {
  resource: 'namespaces',
  plural: 'namespaces',
  apiVersion: 'v1',
  kind: 'Namespace',
  namespaced: false,
  verbs: ['list', 'watch'],
};

/** Creates the namespace, unless it exists. */
export async function ensureNamespace(cluster: Cluster, name: string): Promise<void> {
  await cluster.request('POST', '/api/v1/namespaces', {body: {metadata: {name}}}).catch((error: unknown) => {
    if (!hasCode(error, 409)) throw error;
  });
}
