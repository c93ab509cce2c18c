import type {KubeObject} from '../../../model/object.js';
import type {Difference} from '../../../judge/end-state/compare.js';

const MINUTE_MS = 60_000;
/** A scheduled run that starts late is still named after the time at which it was due. */
const LATEST_MS = 60 * MINUTE_MS;

/** Whether it is named after a whole minute at about its creation, in Unix minutes, seconds or milliseconds. */
export function isScheduled({metadata: {name, creationTimestamp = ''}}: KubeObject): boolean {
  const createdAt = Date.parse(creationTimestamp);
  const times = (name.match(/\d{8,}/g) ?? []).flatMap((digits) =>
    [MINUTE_MS, 1000, 1].map((ms) => Number(digits) * ms),
  );
  return times.some((at) => at % MINUTE_MS === 0 && Math.abs(createdAt - at) < LATEST_MS);
}

/**
 * The effects of a value that a trial could show at any moment. Where children come on a schedule, they and the status
 * that reports them depend on when each object was made.
 */
export function effectsAtAnyTime(effects: Difference[], children: KubeObject[]): Difference[] {
  if (![...children, ...effects.map(({subject}) => subject.source)].some(isScheduled)) return effects;
  return effects.filter(({subject}) => subject.role === 'child' && !isScheduled(subject.source));
}
