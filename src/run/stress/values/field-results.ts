import type {FieldTried} from '../../../model/trial.js';
import type {Spec} from './spec.js';

/**
 * The history entry for each field: varied, without effect, or left out. `effective` are those of the `usable` specs
 * that change something.
 */
export function fieldResults(
  base: Spec,
  usable: Spec[],
  effective: Spec[],
  dropped: ReadonlyMap<Spec, string>,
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
