import {isDeepStrictEqual} from 'node:util';
import {isMap, type Json, type JsonMap} from '../../../model/object.js';
import {formatPath, valueAt} from '../../../model/path.js';
import {PLAN_VERSION, type Plan} from '../../../model/plan.js';
import {toDuration} from '../../../model/duration.js';
import {manifestName, type Spec} from '../values/spec.js';
import type {Field} from '../values/vary.js';
import {specsIn} from './order.js';
import {wellFormed} from './sequence.js';
import type {Step} from './step.js';

/** What the plans for one target have in common. */
export interface PlanBasis extends Pick<Plan, 'target' | 'sample'> {
  base: Spec;
}

/** A trial as plain data, which `bindPlans` turns back into these steps. It never holds a Secret's value. */
export function toPlan({base, target, sample}: PlanBasis, steps: Step[], scenario?: string): Plan {
  const values = departures(base, ({of, path}) => valueAt(of.object, path));
  // A field that the base lacks is always given, since it may undo a part of another's value.
  const over = (spec: Spec): JsonMap =>
    departures(spec, (field) => (base.values.has(field) ? base.values.get(field) : null));
  const dataOf = (step: Step): Json => {
    switch (step.do) {
      case 'create':
      case 'update':
        return over(step.spec);
      case 'burst':
        return step.specs.map(over);
      case 'annotate':
        return manifestName(base.subject, step.object);
      case 'delete':
        return 'target';
      case 'pause':
        return toDuration(step.ms);
      case 'wait':
        return step.for;
      case 'drift': {
        const {path} = step.edit ?? {};
        const value = step.child.startsWith('Secret ') ? undefined : step.edit?.value;
        return {child: step.child, ...(path && {path: formatPath(path)}), ...(value !== undefined && {value})};
      }
      case 'inject':
        return step.fault;
      case 'end':
        return 'faults';
    }
  };
  return {
    version: PLAN_VERSION,
    ...(scenario !== undefined && {scenario}),
    ...(target !== undefined && {target}),
    ...(sample !== undefined && {sample}),
    ...(specsIn(steps).some(({isGuess}) => isGuess) && {guessed: true}),
    ...(Object.keys(values).length > 0 && {values}),
    steps: wellFormed(steps).map((step) => ({[step.do]: dataOf(step)})),
  };
}

function departures(spec: Spec, from: (field: Field) => Json | undefined): JsonMap {
  const changed = [...spec.values].filter(([field, value]) => !isDeepStrictEqual(value, from(field)));
  return Object.fromEntries(
    changed.map(([field, value = null]) => [
      spec.nameOf(field),
      field.of.object.kind === 'Secret' && field.path[0] !== 'metadata' ? placeholderFor(value, field) : value,
    ]),
  );
}

/** A different made-up value for each of the field's own, and too short to be taken for a Secret's and hidden. */
function placeholderFor(value: Json, {values, path}: Field): Json {
  const text = `v${values.findIndex((each) => isDeepStrictEqual(each, value)) + 1}`;
  const encoded = path[0] === 'data' ? Buffer.from(text).toString('base64') : text;
  if (isMap(value)) return Object.fromEntries(Object.keys(value).map((key) => [key, encoded]));
  return typeof value === 'string' && path[0] !== 'type' ? encoded : value;
}
