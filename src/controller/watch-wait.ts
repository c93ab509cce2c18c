import type {ControllerTap} from './controller-tap.js';
import type {ReadinessCheck} from './wait-until-up.js';

const WATCH_WITHIN_MS = 10_000;

/**
 * Waits until the operator watches one of these resources, because it may go quiet after taking a lock or making a
 * certificate, before its controllers start. If it opens no watch in time it must be polling, and restarts don't wait.
 */
export function awaitWatch(tap: Pick<ControllerTap, 'watched'>, resources: string[]): ReadinessCheck {
  let polls = false;
  return (upMs) => {
    const isWatching = resources.some((resource) => tap.watched().has(resource));
    polls ||= !isWatching && upMs > WATCH_WITHIN_MS;
    return Promise.resolve(isWatching || polls ? undefined : `Waiting for the controller to watch ${resources[0]}`);
  };
}
