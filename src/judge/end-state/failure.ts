import type {Expectation} from '../../model/trial.js';
import type {Tree} from '../tree.js';
import type {Assessment} from './assessment.js';
import type {Difference} from './compare.js';
import {isInStatus} from './topmost.js';

export type Failure = 'nondeterministic' | 'not-converged' | 'duplicate-child' | 'path-dependent';

/** The one rule that reports a failed check, so that one bug makes one finding. */
export function failureOf(tree: Tree, expected: Expectation, assessment: Assessment): Failure | undefined {
  const {unfinished, differences, skipReason} = assessment;
  const [topmost] = differences;
  const state = unfinished?.status.state;
  if (skipReason !== undefined) return undefined;
  const isFresh =
    expected.state === 'healthy'
      ? expected.othersHealthy === true
      : tree.steps.length === 1 && tree.action === 'create';
  if (isFresh && (state === 'progressing' || state === 'stalled')) return 'nondeterministic';
  if (unfinished && (state === 'silent' || !topmost || isInStatus(topmost))) return 'not-converged';
  return topmost && (topmost.type === 'duplicate' ? 'duplicate-child' : 'path-dependent');
}

/**
 * Groups differences by kind, and by whether a value or an object's presence is wrong. The name is left out, since it
 * may be the field that was changed.
 */
export function faultOf({object, type}: Difference): string {
  return `${object.kind} ${type === 'value' ? 'values' : 'presence'}`;
}

/** A key that is the same for failures with one cause, in any trial. */
export function symptomOf({unfinished, differences: [topmost], leftovers = [], unrepaired = []}: Assessment): string {
  const [first = topmost] = unrepaired;
  if (first && !(unfinished && isInStatus(first))) return faultOf(first);
  if (unfinished) return `${unfinished.member.object.kind} ${unfinished.status.state} ${unfinished.status.path}`;
  return leftovers.map(({object}) => object.kind).join();
}
