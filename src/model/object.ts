export type Json = null | boolean | number | string | Json[] | JsonMap;
export interface JsonMap {
  [key: string]: Json | undefined;
}

export interface OwnerReference {
  apiVersion: string;
  kind: string;
  name: string;
  uid: string;
  controller?: boolean;
}

export interface ManagedFields {
  manager?: string;
  operation?: string;
  subresource?: string;
  time?: string;
  fieldsV1?: JsonMap;
}

export interface Metadata {
  name: string;
  generateName?: string;
  namespace?: string;
  uid?: string;
  resourceVersion?: string;
  generation?: number;
  creationTimestamp?: string;
  deletionTimestamp?: string;
  labels?: Record<string, string>;
  annotations?: Record<string, string>;
  finalizers?: string[];
  ownerReferences?: OwnerReference[];
  managedFields?: ManagedFields[];
}

/** Any Kubernetes object, as plain JSON. Objects in the history are never changed in place. */
export interface KubeObject {
  apiVersion: string;
  kind: string;
  metadata: Metadata;
  [field: string]: unknown;
}

export interface ObjectRef {
  kind: string;
  namespace?: string;
  name: string;
}

export function refOf({kind, metadata: {namespace, name}}: KubeObject): ObjectRef {
  return namespace === undefined ? {kind, name} : {kind, namespace, name};
}

/** `Deployment web`: how messages name an object. */
export function nameOf(object: KubeObject): string {
  return `${object.kind} ${object.metadata.name}`;
}

export function uidOf({kind, metadata}: KubeObject): string {
  return metadata.uid ?? `${kind}/${metadata.namespace ?? ''}/${metadata.name}`;
}

/** The API group, which is empty for the core group. */
export function groupOf({apiVersion}: {apiVersion: string}): string {
  return apiVersion.slice(0, Math.max(0, apiVersion.indexOf('/')));
}

const BUILT_IN_GROUP =
  /^(?:[a-z]*|(?:admissionregistration|apiextensions|apiregistration|certificates|coordination|discovery|events|flowcontrol\.apiserver|networking|node|rbac\.authorization|resource|scheduling|storage)\.k8s\.io)$/;

export function isBuiltIn(object: {apiVersion: string}): boolean {
  return BUILT_IN_GROUP.test(groupOf(object));
}

/** `apps/Deployment`, or `/Pod` in the core group. */
export function kindKeyOf(object: KubeObject): string {
  return `${groupOf(object)}/${object.kind}`;
}

export function isMap(value: unknown): value is JsonMap {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}
