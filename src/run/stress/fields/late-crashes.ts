import type {History} from '../../../model/history.js';
import {showList} from '../../../model/words.js';
import {ControllerCrashed} from '../copies/skipped.js';
import {specsIn} from '../plans/order.js';
import type {ReferencePool} from '../references/reference-pool.js';
import {FIELDS_SCENARIO} from '../scenarios/fields.js';
import {CRASHED, type CrashRecovery} from '../trials/crash-recovery.js';
import type {Dispatcher} from '../trials/dispatcher.js';
import type {TrialQueue} from '../trials/trial-queue.js';
import type {TrialResult} from '../trials/trial-runner.js';
import type {Trial} from '../trials/trial.js';
import type {Trials} from '../trials/trials.js';
import type {Spec} from '../values/spec.js';
import type {QuickTrials} from './quick-trials.js';

interface LateCrashesDeps {
  crashes: Pick<CrashRecovery, 'survivingIf' | 'alone'>;
  quick: Pick<QuickTrials, 'create'>;
  trials: Pick<Trials, 'opened'>;
  pool: Pick<ReferencePool, 'sizeOf'>;
  history: Pick<History, 'append'>;
}

/**
 * Runs the trials of every scenario. The trial of one field starts from a mix of values that no object has had, and
 * that may crash the controller. The mix is then found, and the trials that the crash ended are run again.
 */
export async function runPastCrashes(
  deps: LateCrashesDeps,
  dispatcher: Dispatcher,
  queue: TrialQueue,
): Promise<TrialResult[]> {
  const {crashes, history} = deps;
  const results: TrialResult[] = [];
  for (;;) {
    let suspects: Trial[] = [];
    let round: TrialResult[] = [];
    const outcome = await crashes.survivingIf(
      () => (suspects = withNewMix(deps)).length > 0,
      async () => (round = await dispatcher.runAll(queue)),
    );
    if (outcome !== CRASHED) return [...results, ...round];

    const culprit = await firstToCrash(deps, suspects);
    const ended = round.filter(({skipped, trial}) => skipped instanceof ControllerCrashed && trial !== culprit);
    queue.again(ended);
    results.push(...round.filter((result) => !ended.includes(result)));
    const [mix, survived] = specsIn(round.find(({trial}) => trial === culprit)?.planned ?? []);
    // No value explains it, so another crash ends the run, and the trials under way then keep their findings.
    if (!mix || !survived) return [...results, ...(await dispatcher.runAll(queue))];
    const fields = showList(mix.fieldsChangedFrom(survived).map((field) => mix.nameOf(field)));
    const clue = mix.changed.length > 1 ? `, and not on one that differs only in ${fields}` : '';
    history.append({type: 'crash-cause', spec: mix.toString() + clue});
  }
}

/** The likeliest cause comes first: a controller takes its objects in order, and wrote nothing for that one. */
function withNewMix({trials, pool}: LateCrashesDeps): Trial[] {
  const isNew = ({tree, copy: {spec}}: Trial): boolean =>
    tree.trial?.scenario === FIELDS_SCENARIO && spec?.isGuess === true && pool.sizeOf(spec) === 0;
  const rankOf = ({tree}: Trial): number => Number(tree.outputAt !== undefined);
  return [...trials.opened].filter(isNew).sort((a, b) => rankOf(a) - rankOf(b) || a.actedAt - b.actedAt);
}

function firstToCrash({crashes, quick}: LateCrashesDeps, suspects: Trial[]): Promise<Trial | undefined> {
  return crashes.alone(async (attempt) => {
    for (const trial of suspects)
      if ((await attempt(() => quick.create(trial.copy.spec as Spec, true))) === CRASHED) return trial;
    return undefined;
  });
}
