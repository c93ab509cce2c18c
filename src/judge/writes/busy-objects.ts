import {Recent} from '../../model/recent.js';
import {NOISY_RESOURCES} from '../../model/resource.js';
import {isKubectl} from '../writer.js';
import type {Attempt} from './attempt.js';
import type {Client} from './clients.js';

const OBJECTS_KEPT = 5000;
const FOUND_KEPT = 500;
/** Leader elections renew every 2s, and heartbeats less often. */
const LOOP = {longestGapMs: 5000, usualGapMs: 1500, writes: 50, spanMs: 20_000};
const FIGHT = {longestGapMs: 300_000, replyMs: 2000, replies: 10, spanMs: 10_000};
/** While this many objects come or go for each write, the writes may be a record of progress. */
const PROGRESS_SHARE = 0.25;

/** A series of accepted writes to one part of an object. */
export interface Series {
  last: Attempt;
  startedAt: number;
  count: number;
  /** The other writer, if two take turns. */
  rival?: Client;
  /** How many writes came at once after the other's. */
  replies: number;
  /** How many objects had been created or deleted in the namespace when it began. */
  turnover: number;
  evidence: number[];
}

/** Finds what looks like a loop or a fight in an audit log, which shows who wrote and when, but not what changed. */
export class BusyObjects {
  readonly loops = new Map<string, Series>();
  readonly fights = new Map<string, Series>();
  readonly #status = new Recent<Series>(OBJECTS_KEPT);
  readonly #spec = new Recent<Series>(OBJECTS_KEPT);
  readonly #turnover = new Recent<number>(OBJECTS_KEPT);

  take(attempt: Attempt): void {
    const {write, client, key, noop} = attempt;
    if (noop || write.undated || write.background || NOISY_RESOURCES.has(write.resource)) return;
    const {at, namespace = '', seq} = write;
    const turnover = this.#turnover.get(namespace) ?? 0;
    const all = write.subresource === 'status' ? this.#status : this.#spec;
    const series = all.get(key);
    const isEdit = write.verb === 'update' || write.verb === 'patch';
    if (!isEdit && (series?.count ?? 0) < 2) this.#turnover.set(namespace, turnover + 1);
    if (write.name === undefined || write.generateName !== undefined) return;
    if (!series || !continues(series, attempt))
      return all.set(key, {last: attempt, startedAt: at, count: 1, replies: 0, turnover, evidence: [seq]});
    if (client !== series.last.client) {
      series.rival = series.last.client;
      if (at - series.last.write.at <= FIGHT.replyMs) series.replies++;
    }
    series.last = attempt;
    if (++series.count <= 3) series.evidence.push(seq);
    all.set(key, series);
    const found = isFight(series) ? this.fights : isLoop(series, turnover) ? this.loops : undefined;
    if (found && found.size < FOUND_KEPT) found.set(key, series);
  }
}

function continues({last, rival, count}: Series, {write, client}: Attempt): boolean {
  const gapMs = write.at - last.write.at;
  if (client === last.client) return gapMs <= (rival ? FIGHT.replyMs : LOOP.longestGapMs);
  return gapMs <= FIGHT.longestGapMs && (rival ? client === rival : count <= 3);
}

function isFight({last, rival, replies, count, startedAt}: Series): boolean {
  // A kubelet and its node's agents each report on a timer.
  if (!rival || (last.write.resource === 'nodes' && last.write.subresource === 'status')) return false;
  if (isKubectl(rival.manager) && isKubectl(last.client.manager)) return false;
  return replies >= Math.max(FIGHT.replies, count / 4) && last.write.at - startedAt >= FIGHT.spanMs;
}

function isLoop({last, count, startedAt, turnover}: Series, turnoverNow: number): boolean {
  const spanMs = last.write.at - startedAt;
  if (count < LOOP.writes || spanMs < LOOP.spanMs || spanMs > count * LOOP.usualGapMs || isKubectl(last.client.manager))
    return false;
  return turnoverNow - turnover < PROGRESS_SHARE * count;
}
