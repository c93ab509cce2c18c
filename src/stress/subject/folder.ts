import {normalize} from 'node:path';
import {isMap, type Json, type JsonMap} from '../../history/object.js';

export const KUSTOMIZATION = /^(?:kustomization\.ya?ml|Kustomization)$/;
const LISTS_RESOURCES = ['resources', 'bases'];
/** Kubebuilder ships patches that its kustomization names only in comments. */
const PATCH = /(?:^|[-_.])patch(?:es)?[-_.]/i;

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

/** What a file is to the kustomization beside it. An `ingredient` is a patch, or a generator's input. */
export function roleIn(kustomization: Kustomization, name: string): 'resource' | 'ingredient' | 'unlisted' {
  const names = (value: unknown): boolean =>
    typeof value === 'string'
      ? normalize(value.replace(/^[^=]*=/, '')) === name
      : typeof value === 'object' && value !== null && Object.values(value).some(names);
  if (LISTS_RESOURCES.some((key) => names(kustomization[key]))) return 'resource';
  return names(kustomization) || PATCH.test(name) ? 'ingredient' : 'unlisted';
}

/** A document with only one of the two keys is a manifest with a mistake in it. */
export function claimsToBeObject(document: Json): boolean {
  if (Array.isArray(document)) return document.some(claimsToBeObject);
  return isMap(document) && ('apiVersion' in document || 'kind' in document);
}

/** A reconcile.yaml, under whatever name. */
export function isOwnConfig(document: Json): boolean {
  if (!isMap(document) || claimsToBeObject(document)) return false;
  return 'version' in document && ['files', 'kustomize', 'target', 'targets', 'intent'].some((key) => key in document);
}
