import {refOf, type Json, type ObjectRef} from '../../history/object.js';
import {formatPath, type Path} from '../../history/path.js';
import {isInactive} from '../kinds.js';
import {mismatches, type Mismatch} from './mismatch.js';
import type {Normal} from './normalise.js';
import {pairUp} from './pair.js';

export interface Difference {
  /** `duplicate`: an extra object with a generated name, of a kind that is expected. `inactive`: an extra one at rest. */
  type: 'value' | 'missing' | 'extra' | 'duplicate' | 'inactive';
  subject: Normal;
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

export type Excused = (subject: Normal, mismatch: Mismatch) => boolean;

/** Every difference between two sets of objects. Fixed names match by name, and generated ones by content. */
export function compare(expected: Normal[], actual: Normal[], excused: Excused): Difference[] {
  const between = (wanted: Normal, got: Normal): Mismatch[] =>
    mismatches(wanted.body, got.body, (mismatch) => excused(got, mismatch));
  const atRest = ({generated, source}: Normal): boolean => generated && isInactive(source);
  const {pairs, missing, extra} = pairUp(expected, actual, (wanted, got) => {
    if (wanted.key !== got.key || atRest(wanted) || atRest(got)) return Infinity;
    return wanted.generated ? between(wanted, got).filter((mismatch) => !excused(got, mismatch)).length : 0;
  });
  const whole = (type: Difference['type'], subject: Normal): Difference => ({
    type,
    subject,
    object: refOf(subject.source),
    objectKey: subject.key,
    seq: type === 'missing' ? undefined : subject.seq,
    segments: [],
    pattern: '',
  });
  const typeOfExtra = (got: Normal): Difference['type'] => {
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
