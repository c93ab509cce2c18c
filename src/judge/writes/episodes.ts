import type {Address} from '../../model/write.js';
import {aliased} from '../end-state/normalise.js';
import type {Episode, Outcome} from '../../model/report.js';
import {keyOf} from '../../model/address.js';
import {addressOf, contendedOf, isExact, reasonOf, type Attempt} from './attempt.js';
import type {Explanation} from '../../model/notice.js';
import type {Streak} from './failures.js';
import {summaryOf} from './summary.js';

const EPISODES_KEPT = 2000;
const FAILED_KEPT = 50;
/** The one that most needs attention first. */
const OUTCOMES: Outcome[] = ['stuck', 'open', 'superseded', 'recovered'];

interface Open {
  first: Attempt;
  explanation: Explanation;
  count: number;
  endedAt: number;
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
      endedAt: 0,
      failed: [],
      evidence: [],
      streaks: new Set(),
    };
    this.#open.set(key, open);
    open.count++;
    open.endedAt = Math.max(open.endedAt, write.at);
    if (explanation.certainty === 'known' || open.explanation.certainty !== 'known') open.explanation = explanation;
    if (open.evidence.length < 3) open.evidence.push(write.seq);
    if (write.rejection?.contended && !open.streaks.has(streak)) noteFailed(open.failed, addressOf(write));
    for (const each of open.streaks) if (each.recovered || open.streaks.size > FAILED_KEPT) open.streaks.delete(each);
    open.streaks.add(streak);
    if (this.#open.size > 2 * EPISODES_KEPT) this.#forgetLeast();
  }

  list(outcomeOf: (streak: Streak) => Outcome): Episode[] {
    return [...this.#open.values()]
      .map(({first: {write, client, tree}, explanation, streaks, failed, ...rest}): Episode => {
        const outcomes = [...streaks].map(outcomeOf);
        const facts = {
          client: client.name,
          user: client.user,
          agent: client.agent,
          object: contendedOf(write),
          subresource: write.subresource,
          reason: reasonOf(write),
          startedAt: write.at,
          ...rest,
          ...explanation,
          failed: failed.length > 0 ? failed : undefined,
          outcome: OUTCOMES.find((outcome) => outcomes.includes(outcome)) ?? 'open',
        };
        return {...facts, summary: summaryOf(facts, tree.target !== undefined || !isExact(write), isExact(write))};
      })
      .sort((a, b) => attention(a.outcome) - attention(b.outcome) || b.count - a.count);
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
function attention(outcome: Outcome): number {
  return Math.min(OUTCOMES.indexOf(outcome), 2);
}
