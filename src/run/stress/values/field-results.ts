import {valueAt} from '../../../model/path.js';
import type {FieldTried} from '../../../model/trial.js';
import type {Spec} from './spec.js';
import type {Field} from './vary.js';

/** A field in an object that the sample lacks may belong to a mode that is not in use. */
export function isInUse({of, path}: Field): boolean {
  return path.length <= 2 || valueAt(of.object, path.slice(0, -1)) !== undefined;
}

/**
 * The history entry for each field: varied, without effect, or left out. `effective` are those of the `usable` specs
 * that change something.
 */
export function fieldResults(
  base: Spec,
  usable: Spec[],
  effective: Spec[],
  dropped: ReadonlyMap<Spec, string>,
  openTrialOf: (spec: Spec) => string | undefined,
): FieldTried[] {
  return [...base.values.keys()].flatMap((varied): FieldTried[] => {
    const field = base.nameOf(varied);
    const used = usable.filter((spec) => spec.field === varied);
    const outcome = used.some((spec) => effective.includes(spec)) ? 'varied' : 'no-effect';
    // A refused removal is not reported, since it only means that the field is required.
    const refused = [...dropped].filter(
      ([spec]) => spec.field === varied && varied.values.includes(spec.values.get(varied)),
    );
    return [
      ...(used.length > 0
        ? [
            {
              type: 'field',
              field,
              outcome,
              values: [base, ...used].map((spec) => spec.show(varied)),
              trial: outcome === 'no-effect' && isInUse(varied) ? openTrialOf(used[0] as Spec) : undefined,
            } satisfies FieldTried,
          ]
        : []),
      ...refused.map(([spec, reason]): FieldTried => ({
        type: 'field',
        field,
        outcome: 'left-out',
        values: [spec.show(varied)],
        reason,
      })),
    ];
  });
}
