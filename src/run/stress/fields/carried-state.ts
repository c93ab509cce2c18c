import type {History} from '../../../model/history.js';
import type {Expectation} from '../../../model/trial.js';
import type {Copies} from '../copies/copies.js';
import type {ReferenceMaker} from '../references/reference-maker.js';
import {HEALTHY, type ReferencePool} from '../references/reference-pool.js';
import {FIELDS_SCENARIO} from '../scenarios/fields.js';
import type {Restarts} from '../trials/restarts.js';
import {NORMAL, type TrialScheduler} from '../trials/trial-scheduler.js';
import type {Trial} from '../trials/trial.js';
import type {Trials} from '../trials/trials.js';
import type {Waiter} from '../trials/waiter.js';
import type {Spec} from '../values/spec.js';

/** So many objects must agree, before a restart and after it, to rule out chance. */
const AGREEING = 4;

interface CarriedStateDeps {
  trials: Pick<Trials, 'open' | 'close'>;
  scheduler: Pick<TrialScheduler, 'enter'>;
  waiter: Waiter;
  maker: Pick<ReferenceMaker, 'add'>;
  pool: Pick<ReferencePool, 'firstSnapshotsOf' | 'trialsOf' | 'freeze'>;
  restarts: Pick<Restarts, 'isPossible' | 'kill' | 'start'>;
  copies: Pick<Copies, 'isSerial' | 'removeEnded'>;
  history: Pick<History, 'append'>;
}

/**
 * Looks for state that the controller carries from one object to the next, as in a global variable. That spoils later
 * references too, so the sample is made again and compared with the first ones, which a newly started controller made.
 * A difference counts only if it goes away with a restart. Call it when no other trial is under way.
 */
export async function checkCarriedState(deps: CarriedStateDeps, base: Spec): Promise<boolean> {
  const {trials, maker, pool, restarts, copies, history} = deps;
  if (!restarts.isPossible || copies.isSerial) return false;
  const first = pool.firstSnapshotsOf(base);
  const expected: Expectation = {state: 'fresh', references: first, walks: [], ofNewProcess: true};
  const differs = (trial: Trial): boolean => {
    const {unfinished, differences} = trial.assess(expected);
    return !unfinished && differences.some(({subject}) => subject.role === 'child');
  };
  const late = [await createLate(deps, base)];
  if (late.every(differs))
    late.push(...(await Promise.all(Array.from({length: AGREEING - 1}, () => createLate(deps, base)))));

  let isCarried = late.every(differs);
  if (isCarried) {
    for (const {copy} of late) history.append({type: 'check', trial: copy.id, expected, waitedMs: 0, rested: true});
    await pool.freeze();
    await restarts.kill();
    await copies.removeEnded();
    await restarts.start(false);
    // The same values under another spec, so that they are not taken for the base's references.
    const again = base.withAll(new Map());
    const unusable = await maker.add(again, AGREEING);
    isCarried = !unusable && !pool.trialsOf(again).some(differs);
  }
  for (const trial of late)
    await trials.close(
      trial,
      isCarried ? {} : {skipped: 'it showed nothing carried over from other objects', excused: true},
    );
  return isCarried;
}

async function createLate({trials, scheduler, waiter}: CarriedStateDeps, base: Spec): Promise<Trial> {
  // No plan replays it, since it depends on the objects that came before.
  const trial = trials.open('scenario', undefined, FIELDS_SCENARIO);
  await scheduler.enter(trial, NORMAL, true);
  const text = `after objects with other specs, create ${base.subject.target.object.kind} with ${base.toString()}`;
  await trial.act('create', text, () => trial.copy.create(base));
  await waiter.waitFor(trial, {
    expected: () => HEALTHY,
    mustSettle: true,
    tentative: true,
    isHopeless: () => trial.awaitsOnlyStatus && trial.isQuiet,
  });
  return trial;
}
