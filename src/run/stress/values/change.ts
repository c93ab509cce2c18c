import type {Json} from '../../../model/object.js';
import {isUnder} from '../../../model/path.js';
import type {Spec} from './spec.js';
import type {Field} from './vary.js';

/** One generated value of one field. It is tried from the spec that its needs give, and back. */
export interface Change {
  field: Field;
  /** Undefined removes the field. */
  value: Json | undefined;
  /** What must be set first: a switch, the object around it, or an earlier value of the same field. Outermost first. */
  needs: Change[];
  /** The field of the schema that it counts for. Absent for a whole object, whose fields count by themselves. */
  countsFor?: string;
  /** Tried once every field has had its first value. */
  isFurther?: boolean;
  /** The controller is likely to have no use for the value, such as a name that refers to nothing. */
  isDoubtful?: boolean;
  /** It affects how other changes are applied, so it shares no step with them. */
  isAlone?: boolean;
  /** It can't be undone, as a claim can't shrink. */
  isOneWay?: boolean;
}

/** Whether the two can be made in one step, with each having the effect that it has alone. */
export function areIndependent(one: Change, other: Change): boolean {
  return (
    !areAlternatives(one, other) && !one.isAlone && !other.isAlone && !overwrites(one, other) && !overwrites(other, one)
  );
}

/** A PodDisruptionBudget takes only one of its two limits. */
function areAlternatives({field: one}: Change, {field: other}: Change): boolean {
  return (
    [one, other]
      .map(({path}) => path.at(-1))
      .sort()
      .join() === 'maxUnavailable,minAvailable'
  );
}

function overwrites({field: {of, path}}: Change, other: Change): boolean {
  return [other, ...other.needs].some(({field}) => field.of === of && isUnder(field.path, path));
}

/** The base with the changes in `made`, and with all that those in `group` need. */
export function specWith(base: Spec, group: Change[], made: Change[]): Spec {
  const all = [...new Set([...group.flatMap(({needs}) => needs), ...made])];
  if (all.length === 0) return base;
  const inOrder = all.toSorted((a, b) => a.needs.length - b.needs.length);
  const only = group.length === 1 ? group[0] : undefined;
  return base.withAll(new Map(inOrder.map(({field, value}) => [field, value])), only?.field);
}
