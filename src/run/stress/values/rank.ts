import type {Json} from '../../../model/object.js';
import type {Path} from '../../../model/path.js';
import {ANY_TEXT} from './other-values.js';
import type {Field} from './vary.js';

const COUNT = /^(?:replicas|replicaCount|size|clusterSize|instances|members|nodes|workers)$/;
const RELEASE = /^(?:image|version|tag)$/;

/**
 * The order in which the main fields are chosen: those that users change most, then those that the sample sets, then
 * the rest.
 */
export enum Rank {
  Count,
  Release,
  Given,
  Input,
  /** Set in the sample, inside an embedded Kubernetes type such as a Pod template. */
  Embedded,
  Optional,
  MadeUp,
  /** Adds or removes a list item or a map key. */
  Shape,
  Reference,
}

export interface Candidate {
  rank: Rank;
  /** The length of its path. All fields of an embedded type count as being at that type's depth. */
  depth: number;
  field: Field;
}

export function isCount(key: string): boolean {
  return COUNT.test(key);
}

export function rankOf(path: Path, key: string, value: Json | undefined, other: Json | undefined): Rank {
  // A text that is made up from nothing seldom means anything to the operator.
  if (value === undefined && other === ANY_TEXT) return Rank.MadeUp;
  // An unset nested field, such as `metrics.image`, may belong to a feature that is turned off.
  if (value === undefined && path.length > 2) return Rank.Optional;
  if (isCount(key)) return Rank.Count;
  if (RELEASE.test(key)) return Rank.Release;
  return value === undefined ? Rank.Optional : Rank.Given;
}

/** Of two optional fields, the one nearer the top is less likely to depend on a feature being turned on. */
export function byRank(a: Candidate, b: Candidate): number {
  const depthCounts = a.rank === Rank.Optional || a.rank < Rank.Given;
  return a.rank - b.rank || (depthCounts ? a.depth - b.depth : 0);
}
