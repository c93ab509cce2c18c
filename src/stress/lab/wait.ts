import type {Expectation} from '../../history/trial.js';
import {observedGeneration} from '../../judge/conditions.js';
import type {Assessment} from '../../judge/end-state/assess.js';
import type {Canary} from './canary.js';
import type {Lab} from './lab.js';
import type {Trial} from './trial.js';

export interface Wait {
  /** Asked anew each time, since references can be brought up to date meanwhile. */
  expected(): Expectation;
  /** Whether it must also stay so for the quiet period. */
  rest: boolean;
  /** Called once the trial has gone quiet in the wrong state. The wait doesn't fail before this has finished. */
  confirm?(assessment: Assessment): Promise<void>;
  /** Whether the controller's silences tell how quick it is. They don't under a fault. */
  measure?: boolean;
  /** Shorter than the run's. It applies only once the trial has gone quiet. */
  timeoutMs?: number;
  /** Whether to keep a miss out of the history, because more will be tried. */
  tentative?: boolean;
}

/** Each outage starts the timeout again. If they still come after this many timeouts, there is no verdict. */
const TIMEOUTS_OF_OUTAGES = 4;

/** Pass fast, fail slow: ends as soon as the expectation has held for long enough, and else only after the whole timeout. */
export async function waitFor(lab: Lab, canary: Canary, trial: Trial, wait: Wait): Promise<boolean> {
  const {tree, copy} = trial;
  const {pace, stage} = lab;
  const timeoutMs = wait.timeoutMs ?? lab.timeoutMs;
  let confirming: {version: number; done: boolean} | undefined;
  let isCurrent = false;
  /** When a watch that had gone silent caught up. The time before that is not held against the controller. */
  let heardAt = 0;

  for (const giveUpAt = Date.now() + TIMEOUTS_OF_OUTAGES * lab.timeoutMs; ; await lab.sleep()) {
    if (tree.excusedAt > giveUpAt) throw new Unseen();
    const since = Math.max(trial.actedAt, lab.upSince, heardAt, tree.excusedAt);
    const waitedMs = Date.now() - since;
    const expected = wait.expected();
    const assessment = trial.assess(expected);
    const holds = assessment.holds && trial.isVisible;

    const needsCanary = holds
      ? wait.rest && !vouchesForItself(trial)
      : canary.hasWorked && waitedMs >= timeoutMs - pace.quietMs;
    const servedAt = needsCanary ? canary.passedAt(since) : since;
    const lost = servedAt === undefined && canary.isLost(since);
    if (servedAt === undefined && !lost && waitedMs >= pace.quietMs / 4) void canary.send();
    const served = servedAt !== undefined && Date.now() - servedAt >= pace.quietMs / 2;
    const rested = !wait.rest || (trial.isQuiet && served);

    if (holds ? wait.rest : trial.isQuiet || waitedMs > 3 * pace.quietMs) stage.leave(trial);
    if (
      !holds &&
      trial.isQuiet &&
      wait.confirm &&
      (!confirming || (confirming.done && confirming.version !== tree.disturbedAt))
    ) {
      const current = (confirming = {version: tree.disturbedAt, done: false as boolean});
      wait.confirm(assessment).then(
        () => (current.done = true),
        (error: unknown) => lab.parts.halt.abort(error),
      );
      continue;
    }

    // What comes right at the last moment still gets its quiet period, however long that has grown.
    const spent = holds
      ? lost || tree.disturbedAt - since >= lab.timeoutMs
      : (waitedMs >= timeoutMs && trial.isQuiet) || waitedMs >= lab.timeoutMs + pace.quietMs;
    const overdue = spent && (served || lost) && confirming?.done !== false;
    if (!(holds && rested) && !overdue) {
      isCurrent = false;
      continue;
    }
    // A dead connection looks like rest. A state that is only passed through can do without asking.
    if (!isCurrent && (wait.rest || !holds)) {
      if (await hadMissedChanges(lab, trial)) heardAt ||= Date.now();
      isCurrent = true;
      continue;
    }
    if (!trial.isVisible) throw new Unseen();
    const passed = holds && rested;
    if (passed && wait.measure && !tree.faulted)
      pace.noteSilence(tree.longestSilenceMs, tree.trial?.scenario === undefined);
    if (passed || !wait.tentative)
      lab.parts.history.append({type: 'check', trial: copy.id, expected, waitedMs, rested});
    return passed;
  }
}

/** Brings the watches up to date, and tells whether a trial that seemed still had in truth changed. */
async function hadMissedChanges(lab: Lab, trial: Trial): Promise<boolean> {
  const {copy, tree} = trial;
  const [seemedStill, {disturbedAt}] = [trial.isQuiet || !copy.isCaughtUp, tree];
  await lab.parts.witness.watches.confirm(copy);
  return seemedStill && tree.disturbedAt !== disturbedAt;
}

/** The watch was down at the deciding moment. */
export class Unseen extends Error {
  constructor() {
    super('The watch was down when a trial was due to be judged. Check the connection to the API server.');
  }
}

/** A current observedGeneration shows that the controller has seen the last step, if that step moved the generation. */
function vouchesForItself({tree, copy}: Trial): boolean {
  const target = tree.liveTarget?.object;
  const onTargetAlone = [...(copy.spec?.values.keys() ?? [])].every(({of, path}) => {
    return of === copy.subject.target && path[0] !== 'metadata';
  });
  if (tree.faulted) return false;
  if (tree.action === 'create') return tree.steps.length === 1;
  const updated = (tree.action === 'update' || tree.action === 'burst') && onTargetAlone;
  return updated && target !== undefined && observedGeneration(target) !== undefined;
}
