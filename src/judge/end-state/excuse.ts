import {classOfPath, isContent} from '../../model/diff.js';
import {refOf} from '../../model/object.js';
import {formatPath} from '../../model/path.js';
import {isAmong, isDeclared} from '../fields.js';
import {knownKind} from '../kinds.js';
import {TIME} from '../timestamps.js';
import type {ObjectStore} from '../object-store.js';
import type {LearnedMasks} from './masks.js';
import type {Mismatch} from './mismatch.js';
import type {NormalisedObject} from './normalise.js';
import {quantityOf} from '../../model/quantity.js';
import {isClientRewrite} from './typed-client.js';

/**
 * Why a difference in a field is not a fault. A mask hides noise; residue is a real but harmless trace of earlier
 * updates.
 */
export type Excuse = {as: 'mask'; reason: string} | {as: 'residue'};

export const LEARNED = 'differs between fresh objects';

export function excuseFor(
  store: ObjectStore,
  masks: LearnedMasks[],
  subject: NormalisedObject,
  mismatch: Mismatch,
): Excuse | undefined {
  const {segments, expected, actual} = mismatch;
  const {source} = subject;
  const {assigned, history} = knownKind(source);
  const mask = (reason: string): Excuse => ({as: 'mask', reason});
  if (isDeclared(refOf(source), segments, store.settings.intent?.ignore)) return mask('declared as ignored');
  if (isAmong(segments, assigned)) return mask('assigned by the cluster');
  if (masks.some((learned) => learned.covers(subject.key, mismatch))) return mask(LEARNED);
  if (isAmong(segments, history) || store.handlers.isResult(source, segments)) return {as: 'residue'};
  if (
    isClientRewrite(subject, mismatch) ||
    isRestartMark(mismatch) ||
    isGrownClaim(subject, mismatch) ||
    isKeptPolicy(subject, mismatch)
  )
    return {as: 'residue'};
  // In a spec or in data, only a timestamp can be a heartbeat, and that is already masked. The text around it still
  // counts.
  if (isContent(classOfPath(segments))) return undefined;
  if (store.heartbeats.has(`${source.kind} ${formatPath(segments)}`)) return mask('a heartbeat');
  const isOnOneSide = expected === undefined || actual === undefined;
  const onlyOneTimed = isOnOneSide && (expected ?? actual) === TIME;
  // A False condition means the same as an absent one, unless it is the one that we wait for.
  const pastCondition = segments.at(-2) === 'conditions' && isOnOneSide && (expected ?? actual) === 'False';
  return onlyOneTimed || pastCondition ? {as: 'residue'} : undefined;
}

/** A time that is put on a Pod template to have its Pods restarted, as `kubectl rollout restart` does. */
function isRestartMark({segments, expected, actual}: Mismatch): boolean {
  return segments.at(-2) === 'annotations' && expected === undefined && actual === TIME;
}

/** Kubernetes lets a claim grow, and never shrink again. */
function isGrownClaim({source}: NormalisedObject, {segments, expected, actual}: Mismatch): boolean {
  if (source.kind !== 'PersistentVolumeClaim' || formatPath(segments) !== 'spec.resources.requests.storage')
    return false;
  const [fresh, found] = [expected, actual].map((size) => (typeof size === 'string' ? quantityOf(size) : undefined));
  return fresh !== undefined && found !== undefined && found > fresh;
}

/** An update that leaves out a Service's ipFamilyPolicy keeps the old one, where a create gets the default. */
function isKeptPolicy({source}: NormalisedObject, {pattern, expected}: Mismatch): boolean {
  return source.kind === 'Service' && pattern === 'spec.ipFamilyPolicy' && expected === 'SingleStack';
}
