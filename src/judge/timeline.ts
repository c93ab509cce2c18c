import {refOf} from '../model/object.js';
import {Recent} from '../model/recent.js';
import {NOISY_RESOURCES} from '../model/resource.js';
import {BurstFinder} from './bursts.js';
import type {Change} from './change.js';
import {observedGeneration} from './conditions.js';
import type {Notice} from '../model/notice.js';
import type {Burst} from '../model/report.js';
import {convergenceOf} from './standing.js';
import type {Member, Tree} from './tree.js';
import type {ObjectStore} from './object-store.js';
import {refAt, type Attempt} from './writes/attempt.js';

const BURSTS_KEPT = 100;
const UNFOLLOWED_KEPT = 5000;

export interface Activity {
  changes: number;
  bursts: number;
}

/** A tree whose convergence has not been announced yet. */
interface Unsettled {
  /** Its target's last burst. */
  burst?: Burst;
  /** The tree's version when it was found quiet but not converged. It is not checked again until it changes. */
  doubted?: number;
}

/**
 * Produces the notices for the live log: each change, the bursts that changes form, and the convergence that follows.
 */
export class Timeline {
  readonly total: Activity = {changes: 0, bursts: 0};
  /** The largest ones, in the order in which they began. */
  readonly bursts: Burst[] = [];
  readonly #activity = new WeakMap<Member, Activity & {finder: BurstFinder}>();
  /** For objects that only an audit log shows. */
  readonly #unfollowed = new Recent<BurstFinder>(UNFOLLOWED_KEPT);
  readonly #bursting = new Set<BurstFinder>();
  readonly #unsettled = new Map<Tree, Unsettled>();

  constructor(private readonly store: ObjectStore) {}

  activityOf(member: Member): Activity {
    return this.#activity.get(member) ?? {changes: 0, bursts: 0};
  }

  expectConvergence(tree: Tree): void {
    if (!tree.trial && tree.target && !this.#unsettled.has(tree)) this.#unsettled.set(tree, {});
  }

  *take(change: Change): Iterable<Notice> {
    const {seq, at, event, tree, member, before, after, writer} = change;
    const object = refOf(after);
    const {generation} = after.metadata;
    const activity = this.#activity.get(member) ?? {changes: 0, bursts: 0, finder: new BurstFinder(object)};
    this.#activity.set(member, activity);
    yield* this.#closeBurst(activity.finder, seq, at);
    activity.changes++;
    this.total.changes++;
    if (change.input || tree.waiting.pendingSince !== undefined) this.expectConvergence(tree);

    const [from, observed] = [before?.metadata.generation, observedGeneration(after)];
    const beat = {at, writer, class: change.class, from, generation, observed};
    const burst = event === 'modified' ? activity.finder.add(beat) : undefined;
    if (burst && !this.#bursting.has(activity.finder)) {
      this.#bursting.add(activity.finder);
      activity.bursts++;
      this.total.bursts++;
      if (member === tree.target && this.#unsettled.has(tree)) this.#unsettled.set(tree, {burst});
    }
    const diff = change.edits.map(({path, before, after}) => ({path, before, after}));
    const inBurst = burst !== undefined;
    yield {
      type: 'change',
      seq,
      at,
      event,
      object,
      role: member.role,
      generation,
      class: change.class,
      diff,
      writer,
      inBurst,
      ...(after.metadata.deletionTimestamp !== undefined && {terminating: true}),
    };
  }

  /** With no watch on an object, each accepted write to it stands for a change. */
  takeWrite({write, key, client, noop}: Attempt): Notice[] {
    if (write.code >= 400 || noop || NOISY_RESOURCES.has(write.resource)) return [];
    this.total.changes++;
    if (write.verb !== 'update' && write.verb !== 'patch') return [];
    const finder = this.#unfollowed.obtain(key, () => new BurstFinder(refAt(write)));
    const notices = this.#closeBurst(finder, write.seq, write.at);
    const beat = {
      at: write.at,
      writer: client.name,
      class: write.subresource === 'status' ? 'status' : undefined,
    } as const;
    if (finder.add(beat) && !this.#bursting.has(finder)) {
      this.#bursting.add(finder);
      this.total.bursts++;
    }
    return notices;
  }

  /** The notices that are due only because time has passed. `ending` closes the bursts still under way. */
  advance(seq: number, now: number, ending = false): Notice[] {
    const converged: Notice[] = [];
    for (const tree of this.#unsettled.keys()) {
      const notice = this.settle(tree, seq, now);
      if (notice) converged.push(notice);
    }
    const until = ending ? Infinity : now;
    const over = [...this.#bursting].filter((finder) => finder.isOver(until));
    return [...over.flatMap((finder) => this.#closeBurst(finder, seq, until)), ...converged];
  }

  /** The tree's convergence, if that is due. */
  settle(tree: Tree, seq: number, now: number): Notice | undefined {
    if (now - tree.quietSince < this.store.settings.quietMs) return undefined;
    const unsettled = this.#unsettled.get(tree);
    if (!unsettled || unsettled.doubted === tree.version) return undefined;
    unsettled.doubted = tree.version;
    const target = tree.liveTarget;
    if (!target) this.#unsettled.delete(tree);
    if (!target || convergenceOf(this.store, tree, now).doubt) return undefined;
    const {reactedAt, outputAt, inputAt = this.store.startedAt} = tree;
    const tookMs = reactedAt && outputAt && outputAt - inputAt;
    if (unsettled.burst) unsettled.burst.settledMs = tookMs;
    this.#unsettled.delete(tree);
    const {object} = target;
    return {type: 'converged', seq, at: now, object: refOf(object), generation: object.metadata.generation, tookMs};
  }

  #closeBurst(finder: BurstFinder, seq: number, now: number): Notice[] {
    const burst = finder.close(now);
    if (!burst) return [];
    this.#bursting.delete(finder);
    // Bursts close in a different order live and in a replay, so they are kept sorted.
    this.bursts.splice(this.bursts.findLastIndex((each) => precedes(each, burst)) + 1, 0, burst);
    if (this.bursts.length > BURSTS_KEPT) {
      const smallest = this.bursts.reduce((least, each) => (each.changes < least.changes ? each : least));
      this.bursts.splice(this.bursts.indexOf(smallest), 1);
    }
    return [{type: 'burst', seq, at: burst.startedAt + burst.durationMs, ...burst}];
  }
}

function precedes(one: Burst, other: Burst): boolean {
  const keyOf = ({object}: Burst): string => `${object.kind} ${object.namespace} ${object.name}`;
  return one.startedAt === other.startedAt ? keyOf(one) < keyOf(other) : one.startedAt < other.startedAt;
}
