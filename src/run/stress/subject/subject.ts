import type {KubeObject} from '../../../model/object.js';
import type {ResourceType} from '../../../kube/cluster.js';
import type {Discovery} from '../../../kube/discovery.js';
import {UserError} from '../../../model/user-error.js';
import {located} from './origin.js';

export interface Manifest {
  type: ResourceType;
  object: KubeObject;
  /** The user didn't pass it with -f or --with. It became an input because a field names it. */
  isImplied?: boolean;
}

/** The objects under test: one target, and what it needs. */
export interface Subject {
  target: Manifest;
  /** Each trial creates its own copy of these, before it creates the target. */
  inputs: Manifest[];
  /** Cluster-scoped objects that all trials share. CRDs come first. */
  shared: Manifest[];
  /** Set once the values are known, if the copies share a namespace with the user's objects. */
  separation?: Separation;
  /** Set once it is known that the target works only under its own name. */
  isSingleton?: boolean;
}

/** What must be unique to each trial, besides its copies' names and the labels by which they select one another. */
export interface Separation {
  /** Names that the manifests give to children. */
  names: ReadonlySet<string>;
  /** Labels, as `key=value`, that the user's selectors match. */
  labels: ReadonlySet<string>;
  /** NetworkPolicies and PodDisruptionBudgets that would select every Pod, and so are narrowed to the trial's Pods. */
  narrowed: ReadonlySet<Manifest>;
}

export function manifestOf(object: KubeObject, discovery: Discovery): Manifest {
  try {
    return {type: discovery.typeOf(object), object};
  } catch (error) {
    throw error instanceof UserError ? new UserError(located(object, error.message)) : error;
  }
}

/** As in `deployment/web`. */
export function argumentFor({object}: Manifest): string {
  return `${object.kind.toLowerCase()}/${object.metadata.name}`;
}

export function isSame(one: Manifest, other: Manifest): boolean {
  return one.type.resource === other.type.resource && one.object.metadata.name === other.object.metadata.name;
}
