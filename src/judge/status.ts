import {isMap, type Json, type KubeObject} from '../model/object.js';
import {conditionOf, isTrue, observedGeneration, showCondition} from './conditions.js';
import {healthRuleOf} from './health/kinds.js';
import {signsIn} from './health/signs.js';
import type {State, Status} from './status-type.js';

export type {Status};

const CURRENT: Status = {state: 'current', message: 'converged'};
const WORST_FIRST = ['stalled', 'progressing'] as const;
/** Objects are never changed in place, and one is asked about many times. */
const known = new WeakMap<KubeObject, Status>();

/** What an object's status says about its latest spec. A status with no signal never counts as healthy. */
export function statusOf(object: KubeObject, readyCondition?: string): Status {
  const earlier = readyCondition === undefined ? known.get(object) : undefined;
  if (earlier) return earlier;
  const status = read(object, readyCondition);
  const doubt = isPending(status) ? undefined : healthRuleOf(object).awaits?.(object);
  const result = doubt === undefined ? status : {...status, doubt};
  if (readyCondition === undefined) known.set(object, result);
  return result;
}

function read(object: KubeObject, readyCondition: string | undefined): Status {
  const {deletionTimestamp, finalizers = [], generation} = object.metadata;
  if (deletionTimestamp !== undefined) {
    const held = finalizers.length > 0 ? `, held by ${finalizers.join(', ')}` : '';
    const isBlameless = finalizers.join() === 'foregroundDeletion';
    return {state: 'terminating', message: `it is being deleted${held}`, path: 'metadata.finalizers', isBlameless};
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
  if (readyCondition !== undefined) return unmet(object, [readyCondition]) ?? CURRENT;
  const {status: ownRule, conditions = []} = healthRuleOf(object);
  if (ownRule) return ownRule(object) ?? CURRENT;
  return unmet(object, conditions) ?? fromSigns(object, observed !== undefined);
}

/** A sign of trouble outranks any sign of health. */
function fromSigns(object: KubeObject, isSpecSeen: boolean): Status {
  const signs = signsIn(object);
  for (const state of WORST_FIRST) {
    const sign = signs.find(({meaning}) => meaning === state);
    if (!sign) continue;
    const isBlameless = state === 'progressing' && signs[0]?.meaning === 'healthy';
    return {state, message: sign.message, path: sign.path, isBlameless};
  }
  const doubtful = signs.find(({meaning}) => meaning === 'doubtful');
  if (doubtful) return {state: 'opaque', message: doubtful.message, path: doubtful.path, doubt: doubtful.message};
  if (signs.length > 0) return CURRENT;
  return {
    state: 'opaque',
    message: isSpecSeen ? 'its spec was seen, with no word of health' : 'its status shows no readiness',
  };
}

/** Whether the status says that work on the object is unfinished. */
export function isPending({state}: Status): boolean {
  return state !== 'current' && state !== 'opaque' && state !== 'silent';
}

function fromCondition(state: State, message: string): Status {
  return {state, message, path: 'status.conditions'};
}

/** The first of these conditions that is not true. */
function unmet(object: KubeObject, types: string[]): Status | undefined {
  const type = types.find((each) => !isTrue(conditionOf(object, each)));
  if (type === undefined) return undefined;
  const condition = conditionOf(object, type);
  return fromCondition('progressing', condition ? showCondition(condition) : `it has no ${type} condition`);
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
