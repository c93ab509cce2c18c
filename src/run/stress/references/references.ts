import {mayBeCounter} from '../../../judge/end-state/counters.js';
import type {Copies} from '../copies/copies.js';
import {ControllerCrashed} from '../copies/skipped.js';
import type {References} from '../trials/checks.js';
import type {Spec} from '../values/spec.js';
import type {ReferenceMaker} from './reference-maker.js';
import type {ReferencePool} from './reference-pool.js';
import type {Walks} from './walks.js';

interface ReferencesDeps {
  pool: Pick<ReferencePool, 'snapshotsOf'>;
  maker: Pick<ReferenceMaker, 'addFurther'>;
  walks: Walks;
  copies: Pick<Copies, 'isSerial'>;
}

/** What trials are compared with. Nothing can be added beside a serial trial, since its names would collide. */
export function referencesOf({pool, maker, walks, copies}: ReferencesDeps, base: Spec): References {
  return {
    expectation: (spec) => ({state: 'fresh', references: pool.snapshotsOf(spec), walks: walks.snapshots}),
    async confirm(spec, {differences}, visited) {
      if (differences.length === 0 || copies.isSerial) return;
      const walked = differences.some(mayBeCounter) ? visited.filter((each) => each !== base) : [];
      await Promise.all([maker.addFurther(spec), ...walked.map((variant) => walks.walk(variant))]).catch(unlessCrashed);
    },
    async addFurther(spec) {
      if (!copies.isSerial) await maker.addFurther(spec).catch(unlessCrashed);
    },
  };
}

/** A crash has ended the trial that asked, too. */
function unlessCrashed(error: unknown): void {
  if (!(error instanceof ControllerCrashed)) throw error;
}
