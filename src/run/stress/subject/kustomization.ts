import {normalize} from 'node:path';
import {isMap, type JsonMap} from '../../../model/object.js';

export const KUSTOMIZATION = /^(?:kustomization\.ya?ml|Kustomization)$/;
const LISTS_RESOURCES = ['resources', 'bases'];

type Kustomization = JsonMap;

/** Flux has a custom resource of the same kind, and often in a file of the same name. */
export function isKustomization(document: unknown): document is Kustomization {
  if (!isMap(document)) return false;
  const {apiVersion} = document;
  return typeof apiVersion === 'string' ? apiVersion.startsWith('kustomize.config.k8s.io/') : !('metadata' in document);
}

/** Whether building it would give other objects than the files that it lists. */
export function changesObjects(kustomization: Kustomization): boolean {
  return Object.entries(kustomization).some(
    ([key, value]) => value !== null && !['apiVersion', 'kind', 'metadata', ...LISTS_RESOURCES].includes(key),
  );
}

/** How a kustomization uses a file in its folder. An `input` is a patch, or a generator's source. */
export function roleIn(kustomization: Kustomization, name: string): 'resource' | 'input' | 'unlisted' {
  const names = (value: unknown): boolean =>
    typeof value === 'string'
      ? normalize(value.replace(/^[^=]*=/, '')) === name
      : typeof value === 'object' && value !== null && Object.values(value).some(names);
  if (LISTS_RESOURCES.some((key) => names(kustomization[key]))) return 'resource';
  return names(kustomization) ? 'input' : 'unlisted';
}
