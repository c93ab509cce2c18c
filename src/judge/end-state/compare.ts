import {refOf, type Json, type ObjectRef} from '../../model/object.js';
import {formatPath, type Path} from '../../model/path.js';
import {isInactive} from '../kinds.js';
import {mismatches, type Mismatch} from './mismatch.js';
import type {NormalisedObject} from './normalise.js';
import {pairUp} from './pair.js';

export interface Difference {
  /**
   * `duplicate`: an extra object with a generated name, of an expected kind. `inactive`: an extra one that is finished
   * or scaled to zero.
   */
  type: 'value' | 'missing' | 'extra' | 'duplicate' | 'inactive';
  subject: NormalisedObject;
  object: ObjectRef;
  objectKey: string;
  /** The entry that last showed the object, unless it is missing. */
  seq?: number;
  /** Empty unless the type is `value`. */
  segments: Path;
  pattern: string;
  path?: string;
  expected?: Json;
  actual?: Json;
}

export type Excused = (subject: NormalisedObject, mismatch: Mismatch) => boolean;

/** Every difference between two sets of objects. Fixed names match by name, and generated ones by content. */
export function compare(expected: NormalisedObject[], actual: NormalisedObject[], excused: Excused): Difference[] {
  const between = (wanted: NormalisedObject, got: NormalisedObject): Mismatch[] =>
    mismatches(wanted.body, got.body, (mismatch) => excused(got, mismatch), got.shape);
  const atRest = ({generated, source}: NormalisedObject): boolean => generated && isInactive(source);
  const {pairs, missing, extra} = pairUp(expected, actual, (wanted, got) => {
    if (wanted.key !== got.key || atRest(wanted) || atRest(got)) return Infinity;
    return wanted.generated ? between(wanted, got).filter((mismatch) => !excused(got, mismatch)).length : 0;
  });
  const whole = (type: Difference['type'], subject: NormalisedObject): Difference => ({
    type,
    subject,
    object: refOf(subject.source),
    objectKey: subject.key,
    seq: type === 'missing' ? undefined : subject.seq,
    segments: [],
    pattern: '',
  });
  const typeOfExtra = (got: NormalisedObject): Difference['type'] => {
    if (isInactive(got.source)) return 'inactive';
    return got.generated && expected.some(({key}) => key === got.key) ? 'duplicate' : 'extra';
  };
  return [
    ...pairs.flatMap(([wanted, got]) =>
      between(wanted, got).map((each) => ({...whole('value', got), ...each, path: formatPath(each.segments)})),
    ),
    ...missing.filter((wanted) => !atRest(wanted)).map((wanted) => whole('missing', wanted)),
    ...extra.map((got) => whole(typeOfExtra(got), got)),
  ];
}
