import {toDuration} from '../../../model/duration.js';
import {readsConsistently} from '../faults/stale.js';
import {create, deleteTarget, endFaults, inject, pause, update, wait, type Step} from '../plans/step.js';
import {NOTHING_VARIES, type Scenario} from './scenario.js';

const MOST_UPDATES = 4;
/** Long enough for the garbage collector to remove the children, and for the controller's cache to show that. */
const SLOW_REPLY_MS = 2000;

export const staleScenario: Scenario = {
  name: 'stale',
  summary: 'restarts the controller onto an older state of the target, then lets it catch up',
  needs: ['tap'],
  together: MOST_UPDATES + 2,
  plan({base, variants, survey, collectsGarbage}) {
    const {readsAnyVersion = false, hasFinalizer, growths = []} = survey;
    const {target} = base.subject;
    const settled = wait('settled');
    const restart = [settled, inject({fault: 'stale'}), endFaults(), settled];
    // Without a finalizer, the controller never sees an object that is being deleted.
    const ifFinalized = (steps: Step[]): Step[][] => (hasFinalizer && collectsGarbage ? [steps] : []);
    // Here it is the object that the controller holds in one reconcile that is out of date, and not its cache.
    const outlived = ifFinalized([
      create(base),
      settled,
      inject({fault: 'slow-reply', by: toDuration(SLOW_REPLY_MS)}),
      deleteTarget(),
      wait('deleted'),
      pause(SLOW_REPLY_MS),
      endFaults(),
      wait('cleaned-up'),
    ]);
    if (!readsAnyVersion) return outlived.length > 0 ? outlived : readsConsistently(target.type.kind);

    const anyUpdate = variants.filter(({field}) => field?.of === target).map((to) => ({from: base, to}));
    const updates = growths.length > 0 ? growths.slice(0, MOST_UPDATES) : anyUpdate.slice(0, 1);
    const trials = [
      ...ifFinalized([create(base), wait('converged'), deleteTarget(), wait('cleaned-up'), create(base), ...restart]),
      ...updates.map(({from, to}) => [create(from), settled, update(to), ...restart]),
      ...outlived,
    ];
    return trials.length > 0 ? trials : NOTHING_VARIES;
  },
};
