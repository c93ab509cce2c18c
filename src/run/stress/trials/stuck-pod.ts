import {nameOf} from '../../../model/object.js';
import {whyStuck} from '../../../judge/pods.js';
import {hasCode} from '../../../kube/api-error.js';
import {until, type Clock} from '../../../process/clock.js';
import {isWebhookDown} from '../copies/copy.js';
import {Skipped} from '../copies/skipped.js';
import type {Pace} from './pace.js';
import type {TrialScheduler} from './trial-scheduler.js';
import type {Trial} from './trial.js';

/** A value that has reached no Pod after this many quiet periods is taken never to. */
const QUIET_PERIODS = 3;
/** A user takes a while to notice a stuck Pod, so the controller gets this long to notice it too. */
const NOTICE_MS = 500;

/** No Pod got stuck, or the way back was refused, so there was nothing to recover from. */
export class NothingToRecover extends Skipped {
  override readonly excused = true;
}

export interface StuckPodDeps {
  clock: Clock;
  pace: Pick<Pace, 'quietMs' | 'isCongested'>;
  scheduler: Pick<TrialScheduler, 'leave'>;
}

/** Gives the Pod and its trouble, as in "Pod web-1 cannot be scheduled". Throws if no Pod gets stuck. */
export async function waitForStuckPod(
  {clock, pace, scheduler}: StuckPodDeps,
  trial: Trial,
  timeoutMs: number,
): Promise<string> {
  let stuck: string | undefined;
  const isOver = (): boolean => {
    if (trial.interruption) throw trial.interruption;
    if (trial.isQuiet) scheduler.leave(trial);
    stuck = stuckPodIn(trial);
    // Under a backlog, silence may only mean that its turn has not come.
    return stuck !== undefined || (trial.idleMs > QUIET_PERIODS * pace.quietMs && !pace.isCongested);
  };
  await until(clock, isOver, timeoutMs);
  if (stuck === undefined) throw new NothingToRecover('its value reached no Pod');
  await until(clock, () => trial.idleMs >= NOTICE_MS, pace.quietMs);
  return stuck;
}

/** For a write to or from a spec that Pods can't start with. No dry run has tried it, and a webhook may well refuse it. */
export function skipIfRefused(error: unknown): never {
  if (hasCode(error, 400, 403, 422, 500) && !isWebhookDown(error))
    throw new NothingToRecover(`the server refuses its value: ${error.message.replace(/\.$/, '')}`);
  throw error;
}

function stuckPodIn({tree}: Trial): string | undefined {
  for (const {object} of tree.members.values()) {
    const why = whyStuck(object);
    if (why !== undefined) return `${nameOf(object)} ${why}`;
  }
  return undefined;
}
