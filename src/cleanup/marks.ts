import {randomInt} from 'node:crypto';
import type {KubeObject, Metadata} from '../history/object.js';
import {valueAt} from '../history/path.js';
import {isTool, KEY_PREFIX, TOOL} from '../history/tool.js';
import {ownStamp} from '../process/stamp.js';

export const RUN_LABEL = `${KEY_PREFIX}run`;
/** The stamp of the run's process. */
export const PROCESS_ANNOTATION = `${KEY_PREFIX}process`;
/** On what a run installs: the namespace of its Lease, if it has one. */
export const LEASE_ANNOTATION = `${KEY_PREFIX}lease-namespace`;

/** Without vowels, so that an id spells nothing, and can't be part of a word in an object. */
const LETTERS = 'bcdfghjklmnpqrstvwxz';
/** The field managers of the tools with which people put their own objects in a cluster. */
const DEPLOYERS = /^(?:kubectl|oc$|helm|argocd|kustomize-controller|kapp|terraform|pulumi)/i;

export function newRunId(): string {
  return Array.from({length: 5}, () => LETTERS[randomInt(LETTERS.length)]).join('');
}

export function isRunId(text: string): boolean {
  return new RegExp(`^[${LETTERS}]{5}$`).test(text);
}

/** What the names of one trial's objects bear. */
export function tokenOf(run: string, trial: number): string {
  return `${run}${trial.toString(36).padStart(3, '0')}`;
}

export function scratchNamespaceOf(token: string): string {
  return `reconcile-${token}`;
}

/** The number of the run's trial whose token is in the text. A generated name has no 0 or 1, so it can't pass for one. */
export function trialIn(text: string | undefined, run: string): number | undefined {
  const digits = new RegExp(`${run}([01][a-z\\d]{2})`).exec(text ?? '')?.[1];
  return digits === undefined ? undefined : parseInt(digits, 36);
}

/** The metadata with which a run creates an object. */
export function marked(metadata: Metadata, run: string): Metadata {
  return {
    ...metadata,
    labels: {...metadata.labels, [RUN_LABEL]: run},
    annotations: {...metadata.annotations, [PROCESS_ANNOTATION]: ownStamp()},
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

/** The tool with which somebody has written to the object, if one has. */
export function deployerOf({metadata: {managedFields = []}}: KubeObject): string | undefined {
  return managedFields.find(({manager = ''}) => DEPLOYERS.test(manager) && !isTool(manager))?.manager;
}

export function createdAt({metadata}: KubeObject): number {
  return Date.parse(metadata.creationTimestamp ?? '');
}
