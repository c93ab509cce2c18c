import type {Difference} from '../../../judge/end-state/compare.js';

export const REFERS_TO_NOTHING = 'it refers to nothing';

/** A name that refers to nothing makes children vanish. A name that a child is given replaces that child with another. */
export function losesChildren(effects: Difference[]): boolean {
  const kindsOf = (wanted: Difference['type']): string[] =>
    effects.flatMap(({type, object}) => (type === wanted ? object.kind : []));
  return kindsOf('missing').some((kind) => !kindsOf('extra').includes(kind));
}
