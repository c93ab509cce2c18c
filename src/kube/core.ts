import {hasCode} from './api-error.js';
import type {Cluster, ResourceType} from './cluster.js';

export function builtInType(apiVersion: string, kind: string, resource: string, namespaced: boolean): ResourceType {
  return {resource, plural: resource.split('.')[0]!, apiVersion, kind, namespaced, verbs: ['list', 'watch']};
}

export const PODS = builtInType('v1', 'Pod', 'pods', true);
export const SECRETS = builtInType('v1', 'Secret', 'secrets', true);
export const NAMESPACES = builtInType('v1', 'Namespace', 'namespaces', false);

/** Creates the namespace, unless it exists. */
export async function ensureNamespace(cluster: Cluster, name: string): Promise<void> {
  await cluster.request('POST', '/api/v1/namespaces', {body: {metadata: {name}}}).catch((error: unknown) => {
    if (!hasCode(error, 409)) throw error;
  });
}
