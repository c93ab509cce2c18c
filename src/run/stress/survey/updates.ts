import type {Difference} from '../../../judge/end-state/compare.js';
import type {Spec} from '../values/spec.js';

/** An update whose requests the survey is to learn. */
export interface SurveyedUpdate {
  spec: Spec;
  /** It adds or removes a child, so the way back takes other requests. */
  goesBack: boolean;
}

/**
 * The first variant, and each that changes a part of the output that no earlier one does. A controller may well handle a
 * StatefulSet's replicas, template and claims in three ways, and all the fields of the template in one. `effects` are
 * how each variant's objects differ from the base's.
 */
export function updatesToSurvey(variants: Spec[], effects: Difference[][]): SurveyedUpdate[] {
  const touched = new Set<string>();
  return variants.flatMap((spec, index) => {
    const differences = effects[index] ?? [];
    const before = touched.size;
    for (const difference of differences) touched.add(partOf(difference));
    if (index > 0 && touched.size === before) return [];
    return [{spec, goesBack: differences.some(({type}) => type !== 'value')}];
  });
}

function partOf({objectKey, type, segments}: Difference): string {
  return [objectKey, type, ...segments.slice(0, segments[0] === 'spec' ? 2 : 1)].join(' ');
}
