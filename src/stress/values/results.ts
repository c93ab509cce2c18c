import type {FieldTried} from '../../history/trial.js';
import type {Spec} from './spec.js';

/** What became of each field. `effective` are those of the `usable` specs that change something. */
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
    // That a field can't be taken away is hardly news.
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
