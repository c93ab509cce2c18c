import {classOfPath, isContent} from '../../history/diff.js';
import {refOf} from '../../history/object.js';
import {formatPath} from '../../history/path.js';
import {isAmong, isDeclared} from '../fields.js';
import {isHandlerResult} from '../frameworks.js';
import {knownKind} from '../kinds.js';
import {TIME} from '../timestamps.js';
import type {World} from '../world.js';
import type {LearnedMasks} from './masks.js';
import type {Mismatch} from './mismatch.js';
import type {Normal} from './normalise.js';

/** Why a difference in a field is no fault. A mask hides noise; residue is a true but harmless trace of the path. */
export type Excuse = {as: 'mask'; reason: string} | {as: 'residue'};

export const LEARNED = 'differs between fresh objects';

export function excuseFor(
  world: World,
  masks: LearnedMasks[],
  subject: Normal,
  mismatch: Mismatch,
): Excuse | undefined {
  const {segments, expected, actual} = mismatch;
  const {source} = subject;
  const {assigned, history} = knownKind(source);
  const mask = (reason: string): Excuse => ({as: 'mask', reason});
  if (isDeclared(refOf(source), segments, world.settings.intent?.ignore)) return mask('declared as ignored');
  if (isAmong(segments, assigned)) return mask('assigned by the cluster');
  if (masks.some((learned) => learned.covers(subject.key, mismatch))) return mask(LEARNED);
  if (isAmong(segments, history) || isHandlerResult(source, segments)) return {as: 'residue'};
  // Only a time can beat in a spec or in data, and it is masked already: the text around it still counts.
  if (isContent(classOfPath(segments))) return undefined;
  if (world.heartbeats.has(`${source.kind} ${formatPath(segments)}`)) return mask('a heartbeat');
  const onlyOneTimed = (expected ?? actual) === TIME && (expected === undefined || actual === undefined);
  // A condition that is False says what its absence does, unless it is the one that we wait for.
  const pastCondition = segments.at(-2) === 'conditions' && expected === undefined && actual === 'False';
  return onlyOneTimed || pastCondition ? {as: 'residue'} : undefined;
}
