import {isMap, type Json, type KubeObject} from '../history/object.js';
import {valueAt} from '../history/path.js';
import {conditionOf, isTrue, observedGeneration, showCondition} from './conditions.js';
import {knownKind} from './kinds.js';

/** `silent`: no controller has written a status. `opaque`: one has, but it doesn't say whether all is well. */
export type State = 'terminating' | 'silent' | 'behind' | 'stalled' | 'progressing' | 'opaque' | 'current';

export interface Status {
  state: State;
  message: string;
  path?: string;
}

const CURRENT: Status = {state: 'current', message: 'converged'};
const SYNC_CONDITIONS = ['Reconciled', 'Synced'];
const READY_CONDITIONS = ['Ready', 'Available', ...SYNC_CONDITIONS];
const FAILED_CONDITIONS = ['Failed', 'Error', 'Degraded'];
const PHASES: Array<[RegExp, State]> = [
  [/^(ready|running|active|available|healthy|bound|succeeded|completed?|synced|reconciled)$/i, 'current'],
  [/^(failed|error|errored|degraded)$/i, 'stalled'],
  [/^(pending|creating|updating|progressing|reconciling|provisioning|initializing|not ?ready)$/i, 'progressing'],
];

/** What an object's status says of its latest spec. No signal is never taken for a good one. */
export function statusOf(object: KubeObject, readyCondition?: string): Status {
  const {deletionTimestamp, finalizers = [], generation} = object.metadata;
  if (deletionTimestamp !== undefined) {
    const held = finalizers.length > 0 ? `, held by ${finalizers.join(', ')}` : '';
    return {state: 'terminating', message: `it is being deleted${held}`, path: 'metadata.finalizers'};
  }
  if (!hasWrittenStatus(object)) return {state: 'silent', message: 'no status'};
  const observed = observedGeneration(object);
  if (observed !== undefined && observed !== generation) {
    const path = 'status.observedGeneration';
    return {state: 'behind', message: `${path} is ${observed}, but the generation is ${generation}`, path};
  }
  const stalled = conditionOf(object, 'Stalled');
  if (isTrue(stalled)) return fromCondition('stalled', showCondition(stalled));
  const reconciling = conditionOf(object, 'Reconciling');
  if (isTrue(reconciling)) return fromCondition('progressing', showCondition(reconciling));
  if (readyCondition !== undefined) {
    return readiness(object, [readyCondition]) ?? fromCondition('progressing', `it has no ${readyCondition} condition`);
  }
  const ownRule = knownKind(object).status;
  if (ownRule) return ownRule(object) ?? CURRENT;
  // What was made from an older spec may well be Ready while the latest can't be applied.
  const unsynced = SYNC_CONDITIONS.map((type) => conditionOf(object, type)).find((each) => each?.status === 'False');
  if (unsynced) return fromCondition('progressing', showCondition(unsynced));
  const said = readiness(object, READY_CONDITIONS) ?? failure(object) ?? phase(object);
  return said ?? (observed === undefined ? {state: 'opaque', message: 'its status shows no readiness'} : CURRENT);
}

/** Whether the status says that work on the object is unfinished. */
export function isPending({state}: Status): boolean {
  return state !== 'current' && state !== 'opaque' && state !== 'silent';
}

function fromCondition(state: State, message: string): Status {
  return {state, message, path: 'status.conditions'};
}

function readiness(object: KubeObject, types: string[]): Status | undefined {
  const ready = types.map((type) => conditionOf(object, type)).find((condition) => condition !== undefined);
  if (ready === undefined) return undefined;
  const message = showCondition(ready);
  return isTrue(ready) ? CURRENT : fromCondition('progressing', message);
}

function failure(object: KubeObject): Status | undefined {
  const failed = FAILED_CONDITIONS.map((type) => conditionOf(object, type)).find(isTrue);
  return failed && fromCondition('stalled', showCondition(failed));
}

function phase(object: KubeObject): Status | undefined {
  for (const field of ['phase', 'state', 'ready']) {
    const value = valueAt(object, ['status', field]);
    const word = typeof value === 'boolean' ? (value ? 'ready' : 'not ready') : value;
    const state = typeof word === 'string' ? PHASES.find(([pattern]) => pattern.test(word))?.[1] : undefined;
    if (state === 'current') return CURRENT;
    if (state) return {state, message: `status.${field} is ${JSON.stringify(value)}`, path: `status.${field}`};
  }
  return undefined;
}

/** A schema's defaults and a Go struct's zeroes fill a status too, but no field manager owns them. */
function hasWrittenStatus(object: KubeObject): boolean {
  const {managedFields = []} = object.metadata;
  if (managedFields.length === 0) return !isBlank(object.status as Json | undefined);
  return managedFields.some(({fieldsV1}) => fieldsV1?.['f:status'] !== undefined);
}

function isBlank(value: Json | undefined): boolean {
  if (Array.isArray(value)) return value.length === 0;
  return isMap(value) ? Object.values(value).every(isBlank) : !value;
}
