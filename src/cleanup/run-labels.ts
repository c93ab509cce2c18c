import {randomInt} from 'node:crypto';
import type {KubeObject, Metadata} from '../model/object.js';
import {valueAt} from '../model/path.js';
import {isTool, KEY_PREFIX, TOOL} from '../model/tool.js';
import {ownProcessIdentity} from '../process/process-identity.js';

export const RUN_LABEL = `${KEY_PREFIX}run`;
/** Identifies the run's process and machine. */
export const PROCESS_ANNOTATION = `${KEY_PREFIX}process`;
/** Set on installed objects: the namespace of the run's Lease, if it has one. */
export const LEASE_ANNOTATION = `${KEY_PREFIX}lease-namespace`;

/** No vowels, so that an id never spells a word or matches part of one in an object. */
const LETTERS = 'bcdfghjklmnpqrstvwxz';
/** The field managers of the tools with which people put their own objects in a cluster. */
const DEPLOYERS = /^(?:kubectl|oc$|helm|argocd|kustomize-controller|kapp|terraform|pulumi)/i;

export function newRunId(): string {
  return Array.from({length: 5}, () => LETTERS[randomInt(LETTERS.length)]).join('');
}

export function isRunId(text: string): boolean {
  return new RegExp(`^[${LETTERS}]{5}$`).test(text);
}

/** The suffix in the names of one trial's objects. */
export function tokenOf(run: string, trial: number): string {
  return `${run}${trial.toString(36).padStart(3, '0')}`;
}

export function scratchNamespaceOf(token: string): string {
  return `reconcile-${token}`;
}

/**
 * The number of the trial whose token is in the text. A generateName suffix has no 0 or 1, so it can't be mistaken for
 * a token.
 */
export function trialIn(text: string | undefined, run: string): number | undefined {
  const digits = new RegExp(`${run}([01][a-z\\d]{2})`).exec(text ?? '')?.[1];
  return digits === undefined ? undefined : parseInt(digits, 36);
}

/** Adds the label and annotation that identify the run. */
export function withRunLabels(metadata: Metadata, run: string): Metadata {
  return {
    ...metadata,
    labels: {...metadata.labels, [RUN_LABEL]: run},
    annotations: {...metadata.annotations, [PROCESS_ANNOTATION]: ownProcessIdentity()},
  };
}

/** The run that created the object. Controllers copy labels, so the server must show that the tool itself set this one. */
export function creatorOf({metadata: {labels, managedFields = []}}: KubeObject): string | undefined {
  const run = labels?.[RUN_LABEL] ?? '';
  const isProven = managedFields.some(
    ({manager, fieldsV1}) =>
      manager === TOOL && valueAt(fieldsV1, ['f:metadata', 'f:labels', `f:${RUN_LABEL}`]) !== undefined,
  );
  return isProven && isRunId(run) ? run : undefined;
}

/** The field manager of a deployment tool, such as kubectl or Helm, that has written to the object. */
export function deployerOf({metadata: {managedFields = []}}: KubeObject): string | undefined {
  return managedFields.find(({manager = ''}) => DEPLOYERS.test(manager) && !isTool(manager))?.manager;
}

export function createdAt({metadata}: KubeObject): number {
  return Date.parse(metadata.creationTimestamp ?? '');
}
