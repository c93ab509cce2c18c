import type {CoverageNote} from '../../../model/entry.js';
import type {KubeObject} from '../../../model/object.js';
import type {Judge} from '../../../judge/judge.js';
import type {BoundPlan} from '../plans/bind.js';
import {specsIn} from '../plans/order.js';
import type {ReferencePool} from './reference-pool.js';
import {effectsAtAnyTime} from './scheduled.js';

/** A doubt for each plan whose updates change nothing that the controller makes. `live` are the fresh objects. */
export function plansWithoutEffect(
  given: BoundPlan[],
  pool: Pick<ReferencePool, 'snapshotsOf'>,
  {assessor}: Pick<Judge, 'assessor'>,
  live: KubeObject[],
): CoverageNote[] {
  return given.flatMap(({name, steps}): CoverageNote[] => {
    if (!steps.some((step) => step.do === 'update' || step.do === 'burst')) return [];
    const [first = [], ...others] = [...new Set(specsIn(steps))].map((spec) => pool.snapshotsOf(spec));
    // A plan with a spec that has no fresh object is not run, and is reported as that.
    if ([first, ...others].some((snapshots) => snapshots.length === 0)) return [];
    if (others.some((other) => effectsAtAnyTime(assessor.effects(first, other), live).length > 0)) return [];
    const message = `The updates in ${name} change nothing that can be seen, so a stale end state would look like a right one. Have it change a field that the controller acts on.`;
    return [{type: 'limit', message, inconclusive: true}];
  });
}
