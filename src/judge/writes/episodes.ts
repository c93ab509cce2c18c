import type {Address} from '../../model/write.js';
import {aliased} from '../end-state/normalise.js';
import type {Episode, Outcome} from '../../model/report.js';
import {keyOf} from '../../model/address.js';
import {addressOf, contendedOf, isExact, reasonOf, timesOf, type Attempt} from './attempt.js';
import type {Explanation} from '../../model/notice.js';
import type {Streak} from './failures.js';
import {isStillGoing, usualGap} from './still-going.js';
import {summaryOf} from './summary.js';

const EPISODES_KEPT = 2000;
const FAILED_KEPT = 50;
/** The one that most needs attention first. */
const OUTCOMES: Outcome[] = ['stuck', 'open', 'superseded', 'recovered'];

interface Open {
  first: Attempt;
  explanation: Explanation;
  count: number;
  /** Absent while all of its 409s are undated. */
  times?: {startedAt: number; endedAt: number; lastGapMs: number};
  failed: Address[];
  evidence: number[];
  streaks: Set<Streak>;
}

/** Gathers 409s into episodes. */
export class Episodes {
  /** How many episodes were dropped to bound memory. */
  forgotten = 0;
  readonly #open = new Map<string, Open>();

  add(attempt: Attempt, explanation: Explanation, streak: Streak): void {
    const {write, client, tree} = attempt;
    // Every trial's copy of an object stands for the same one.
    const object = aliased(keyOf(contendedOf(write)), tree.trial?.aliases ?? {});
    const key = [client.key, object, write.subresource, reasonOf(write), explanation.cause].join(' ');
    const open: Open = this.#open.get(key) ?? {
      first: attempt,
      explanation,
      count: 0,
      failed: [],
      evidence: [],
      streaks: new Set(),
    };
    this.#open.set(key, open);
    open.count += timesOf(write);
    if (!write.undated) {
      const overMs = write.repeats?.overMs ?? 0;
      const {startedAt = Infinity, endedAt = write.at, lastGapMs = 0} = open.times ?? {};
      open.times = {
        startedAt: Math.min(startedAt, write.at - overMs),
        endedAt: Math.max(endedAt, write.at),
        lastGapMs: write.repeats ? overMs / write.repeats.count : usualGap(lastGapMs, write.at - endedAt),
      };
    }
    if (explanation.certainty === 'known' || open.explanation.certainty !== 'known') open.explanation = explanation;
    if (open.evidence.length < 3) open.evidence.push(write.seq);
    if (write.rejection?.contended && !open.streaks.has(streak)) noteFailed(open.failed, addressOf(write));
    for (const each of open.streaks) if (each.recovered || open.streaks.size > FAILED_KEPT) open.streaks.delete(each);
    open.streaks.add(streak);
    if (this.#open.size > 2 * EPISODES_KEPT) this.#forgetLeast();
  }

  /** `endOf` gives the time until which a retry would have been seen. */
  list(outcomeOf: (streak: Streak) => Outcome, endOf: (streak: Streak) => number): Episode[] {
    return [...this.#open.values()]
      .map(({first: {write, client, tree}, explanation, streaks, failed, times, ...rest}): Episode => {
        const outcomes = [...streaks].map(outcomeOf);
        const outcome = OUTCOMES.find((each) => outcomes.includes(each)) ?? 'open';
        const quietMs = times && Math.max(...[...streaks].map(endOf)) - times.endedAt;
        const facts = {
          client: client.name,
          user: client.user,
          agent: client.agent,
          object: contendedOf(write),
          subresource: write.subresource,
          reason: reasonOf(write),
          startedAt: times?.startedAt ?? 0,
          endedAt: times?.endedAt ?? 0,
          undated: times ? undefined : true,
          stillGoing: times && isStillGoing(rest.count, times.lastGapMs, quietMs ?? 0),
          ...rest,
          ...explanation,
          failed: failed.length > 0 ? failed : undefined,
          outcome,
        };
        const [isJudged, exact] = [tree.target !== undefined || !isExact(write), isExact(write)];
        return {...facts, summary: summaryOf(facts, {isJudged, exact, quietMs})};
      })
      .sort((a, b) => attention(a) - attention(b) || b.count - a.count);
  }

  #forgetLeast(): void {
    const weight = ({count, streaks}: Open): number =>
      count * ([...streaks].every(({recovered}) => recovered) ? 1 : 10);
    const least = [...this.#open].sort(([, a], [, b]) => weight(a) - weight(b)).slice(0, EPISODES_KEPT);
    for (const [key] of least) this.#open.delete(key);
    this.forgotten += least.length;
  }
}

/** Creates that leave their name to the server can't be told apart, so each is listed. */
function noteFailed(failed: Address[], address: Address): void {
  const listed = address.name !== undefined && failed.some((each) => keyOf(each) === keyOf(address));
  if (!listed && failed.length < FAILED_KEPT) failed.push(address);
}

/** Outcomes that ended well rank equally. */
function attention({outcome, stillGoing}: Episode): number {
  if (outcome === 'open') return stillGoing ? 1 : stillGoing === undefined ? 2 : 3;
  return outcome === 'stuck' ? 0 : 4;
}
