import {setTimeout as sleep} from 'node:timers/promises';
import type {RunEnded} from '../../model/entry.js';
import type {Settings} from '../../model/settings.js';
import type {Progress} from '../../model/progress.js';
import {showElapsed} from '../../model/words.js';
import type {Session} from '../session/session.js';
import {NOTABLE_OUTAGE_MS, type Outage} from '../../sources/gaps.js';
import type {WatchedObjects} from './objects.js';

/** What may end a watch. */
export interface Ending {
  forMs?: number;
  untilConverged: boolean;
  settings: Settings;
  signal: AbortSignal;
  /** Whether to give progress on steps that take a moment. In a log file, those lines would be noise. */
  showsBriefSteps: boolean;
}

const POLL_MS = 100;
const SAY_AWAITED_MS = 1000;

/** Waits until the watch is due to end. `confirmed` says that what it has shown was then found to be current. */
export async function waitForEnd(
  {judge, failed, progress}: Session,
  objects: WatchedObjects,
  {forMs = Infinity, untilConverged, settings, signal, showsBriefSteps}: Ending,
  controllerExited: () => boolean,
): Promise<{reason: RunEnded['reason']; confirmed: boolean}> {
  const start = Date.now();
  // What settles at the last moment of the timeout still needs its quiet period.
  const end = start + Math.min(forMs, untilConverged ? settings.timeoutMs + settings.quietMs : Infinity);
  const reportOutage = outageReporter(progress);
  let reason: RunEnded['reason'] = 'finished';
  let saidAt = start;
  for (let now = start; now < end && !controllerExited(); now = Date.now()) {
    if (signal.aborted || failed.aborted) {
      reason = 'interrupted';
      break;
    }
    const outage = objects.outage();
    reportOutage(outage, now);
    // A controller that has only just started has had no chance to disturb anything.
    const looksDone = untilConverged && !outage && now - start >= settings.quietMs && judge.converged(now);
    if (looksDone && (await objects.confirm()) && judge.converged(Date.now())) return {reason, confirmed: true};
    if (untilConverged && now - saidAt >= SAY_AWAITED_MS) {
      saidAt = now;
      sayAwaited(judge.awaited(now), progress);
    }
    await sleep(Math.min(POLL_MS, end - now));
  }
  if (showsBriefSteps) progress.update('Checking that nothing was missed');
  return {reason, confirmed: await objects.confirm()};
}

export function untilOf({untilConverged, forMs}: Ending): string {
  if (untilConverged) return 'until it converges';
  return forMs === undefined ? 'until Ctrl-C' : `for ${showElapsed(forMs)}`;
}

function sayAwaited([first, ...others]: string[], progress: Progress): void {
  if (first === undefined) return progress.stop();
  progress.update(`Waiting for ${first}${others.length > 0 ? ` (and for ${others.length} more)` : ''}`);
}

/** Says when the watch has been down for a while, and when it is back. */
function outageReporter(progress: Progress): (outage: Outage | undefined, now: number) => void {
  let upAt = Date.now();
  let wasDown = false;
  return (outage, now) => {
    if (!outage) upAt = now;
    const down = now - upAt >= NOTABLE_OUTAGE_MS;
    if (down === wasDown) return;
    wasDown = down;
    progress.note(
      outage ? `The watch on ${outage.resource} is down; retrying. ${outage.reason}` : 'The watch is back.',
    );
  };
}
