import {isMap, type Json, type KubeObject} from '../model/object.js';
import {conditionOf, isTrue, observedGeneration, showCondition} from './conditions.js';
import {knownKind} from './kinds.js';
import type {State, Status} from './status-type.js';
import {summariesOf, troubleIn} from './trouble.js';

export type {Status};

const CURRENT: Status = {state: 'current', message: 'converged'};
const FINISHED = /available|complete|succe|finished/i;
const READY_CONDITIONS = ['Ready', 'Available', 'Reconciled', 'Synced'];

/** What an object's status says about its latest spec. A status with no signal never counts as healthy. */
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
  const ready = readiness(object, READY_CONDITIONS);
  if (ready && ready !== CURRENT) return ready;
  const trouble = troubleIn(object);
  if (trouble) return trouble;
  // Next to Ready or Available, Progressing often stays true for ever, as a Deployment's does.
  const progressing = ready ? undefined : conditionOf(object, 'Progressing');
  if (isTrue(progressing) && !FINISHED.test(showCondition({...progressing, message: undefined})))
    return fromCondition('progressing', showCondition(progressing));
  const saysHealthy = ready !== undefined || summariesOf(object).length > 0 || observed !== undefined;
  return saysHealthy ? CURRENT : {state: 'opaque', message: 'its status shows no readiness'};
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

/** Schema defaults and Go zero values also fill a status, but no field manager owns them. */
function hasWrittenStatus(object: KubeObject): boolean {
  const {managedFields = []} = object.metadata;
  if (managedFields.length === 0) return !isBlank(object.status as Json | undefined);
  return managedFields.some(({fieldsV1}) => fieldsV1?.['f:status'] !== undefined);
}

function isBlank(value: Json | undefined): boolean {
  if (Array.isArray(value)) return value.length === 0;
  return isMap(value) ? Object.values(value).every(isBlank) : !value;
}
