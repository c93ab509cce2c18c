import {refOf, type ObjectRef} from '../../model/object.js';
import {formatPath} from '../../model/path.js';
import {NOISY_RESOURCES} from '../../model/resource.js';
import type {Change} from '../change.js';
import {outermostList} from '../cosmetic.js';
import {isAmong, isDeclared} from '../fields.js';
import {HEARTBEAT_MS} from '../heartbeat.js';
import {knownKind} from '../kinds.js';
import type {FindingDraft, Rule} from '../rule.js';
import {isPending} from '../status.js';
import {withoutTime} from '../timestamps.js';
import type {Tree} from '../tree.js';
import {showDuration, showList} from '../../model/words.js';
import type {ObjectStore} from '../object-store.js';
import {isKubectl} from '../writer.js';
import {refAt, showRequest} from '../writes/attempt.js';
import type {Series} from '../writes/busy-objects.js';
import type {Writes} from '../writes/writes.js';

/** `churn`: the same fields take ever new values, as a counter or a random token does. */
type LoopKind = 'timestamps' | 'order' | 'cycle' | 'churn' | 'noop';

const LOOP_KINDS: Record<LoopKind, {what: (fields: string) => string; advice: string}> = {
  timestamps: {
    what: (fields) => `only the time in ${fields} changes`,
    advice:
      'Each write wakes every watcher, often the controller itself. Set a timestamp only when something else has changed, or at most every 5s.',
  },
  order: {
    what: (fields) => `only the order of ${fields} changes`,
    advice: 'Likely cause: a list built from a map. Sort it before comparing and writing.',
  },
  cycle: {
    what: (fields) => `${fields} keeps returning to the same values`,
    advice:
      'Likely cause: each reconcile undoes the last, or removes a default that the server sets. Compute the end state, and write it once.',
  },
  churn: {
    what: (fields) => `${fields} never stops changing`,
    advice:
      'Each write wakes every watcher, often the controller itself. Keep counters and random values out of what is written every time.',
  },
  noop: {
    what: () => 'the writes change nothing',
    advice: 'Compare with the stored object before writing, leaving out the defaults that the server fills in.',
  },
};

const SIGNATURES_KEPT = 64;
const STREAKS_KEPT = 10_000;
const BACK_OFF_SHARE = 0.3;
const MOST_WRITES_PER_RETRY = 5;

/** A series of closely spaced writes to one object that make no progress. */
interface Streak {
  object: ObjectRef;
  loopKind: LoopKind;
  fields: string[];
  writer?: string;
  startedAt: number;
  lastAt: number;
  count: number;
  /** The longest pause so far, and how many writes have come since it. */
  longestGapMs: number;
  sinceLongestGap: number;
  evidence: number[];
}

interface Loops {
  stimuli: number;
  streaks: Map<string, Streak>;
  /** What each object's changes have been since the last input: which fields, and which values. */
  seen: Map<string, {fields: string; signatures: Set<string>}>;
}

/** Writes continue with no new input. A few needless writes are normal, so a loop must last to count. */
export const hotLoop: Rule = {
  id: 'hot-loop',
  severity: 'error',
  yieldsTo: ['field-fight'],
  needs: [],
  explanation: {
    summary: 'Writes go on with no new input.',
    meaning:
      'Writes to one object, less than 5s apart, go on with no new input: only timestamps or order change, states cycle, nothing changes, or the same fields of a converged object take new values twice a second or more. A loop that soon ends by itself does not count, and nor does a steady heartbeat 5s or more apart. Writes that change nothing are not stored, so a watch alone misses them. An audit log shows no values, so there it is a warning: one client writes one object 50 times over 20s, at most 1.5s apart on average, while little else comes or goes in its namespace.',
    causes: [
      'Every reconcile writes a timestamp, a counter or a random value, which triggers the next.',
      'A list is built from a map, in a new order each time.',
      "The wanted object lacks the server's defaults, so it never equals the stored one.",
    ],
    fix: "Write only when something has changed. Sort lists, leave the server's defaults out of the comparison, and set a timestamp only with another change, or at most every 5s. A field that is meant to keep changing goes in `intent.ignore`.",
    alsoWarns: true,
  },
  observe(store, writes) {
    const trees = new WeakMap<Tree, Loops>();
    const loopsOf = (tree: Tree): Loops => {
      const known = trees.get(tree);
      const loops: Loops =
        known?.stimuli === tree.stimuli ? known : {stimuli: tree.stimuli, streaks: new Map(), seen: new Map()};
      trees.set(tree, loops);
      return loops;
    };

    function* extend(
      tree: Tree,
      next: Omit<Streak, 'startedAt' | 'count' | 'longestGapMs' | 'sinceLongestGap' | 'evidence'>,
      seq: number,
    ): Iterable<FindingDraft> {
      // A controller whose watch is cut repeats itself through no fault of its own.
      if (tree.failedRead?.verb === 'watch') return;
      const {streaks} = loopsOf(tree);
      const key = keyOf(next.object, next.loopKind);
      const last = streaks.get(key);
      const from = last && next.lastAt - last.lastAt < HEARTBEAT_MS ? last : undefined;
      const evidence = [...(from?.evidence.slice(0, 2) ?? []), seq];
      const gapMs = next.lastAt - (from?.lastAt ?? next.lastAt);
      const streak = {
        ...next,
        startedAt: from?.startedAt ?? next.lastAt,
        count: (from?.count ?? 0) + 1,
        longestGapMs: Math.max(gapMs, from?.longestGapMs ?? 0),
        sinceLongestGap: from && gapMs < from.longestGapMs ? from.sinceLongestGap + 1 : 1,
        evidence,
      };
      streaks.set(key, streak);
      if (isEndless(store, tree, streak) && !followsFromAnother(tree, streak, streaks)) yield draft(tree, streak);
    }

    function* running(tree: Tree, now: number): Iterable<FindingDraft> {
      const loops = trees.get(tree);
      if (loops?.stimuli !== tree.stimuli) return;
      for (const streak of loops.streaks.values()) {
        if (isRunning(streak, now) && isLoop(tree, streak) && !followsFromAnother(tree, streak, loops.streaks))
          yield draft(tree, streak);
      }
    }

    return {
      ongoing: running,
      *onChange(change) {
        if (change.input) return;
        const {tree, after, at, seq, writer = lastClientOf(writes, change)} = change;
        const loops = loopsOf(tree);
        const fields = fieldsOf(store, change);
        if (fields.length === 0) return;
        const loopKind = loopKindOf(loops, change, fields.join());
        // With no target to say whether the work is done, the object's own status must.
        const isProgress = loopKind === 'churn' && !tree.target && isPending(store.statusOf(change.member));
        if (loopKind && !isProgress)
          yield* extend(tree, {object: refOf(after), loopKind, fields, writer, lastAt: at}, seq);
        else loops.streaks.clear();
      },
      *onWrite({write, noop, client, tree, member}) {
        // A person may apply the same file as often as they like.
        if (write.code >= 400 || NOISY_RESOURCES.has(write.resource) || (isKubectl(client.manager) && !client.tapped))
          return;
        const {streaks} = loopsOf(tree);
        if (!noop && streaks.size === 0) return;
        const object = refAt(write, member);
        if (!noop) return void streaks.delete(keyOf(object, 'noop'));
        if (streaks.size > STREAKS_KEPT)
          for (const [key, old] of streaks) if (write.at - old.lastAt > HEARTBEAT_MS) streaks.delete(key);
        yield* extend(tree, {object, loopKind: 'noop', fields: [], writer: client.name, lastAt: write.at}, write.seq);
      },
      *onClose(tree, at) {
        yield* running(tree, at);
        if (tree === store.unplaced) yield* [...writes.busyObjects.loops.values()].map(fromAuditLog);
      },
    };
  },
};

function keyOf({kind, namespace, name}: ObjectRef, loopKind: LoopKind): string {
  return `${kind}/${namespace}/${name}/${loopKind === 'noop'}`;
}

/** Some objects have no managedFields, and a removal leaves no trace there. */
function lastClientOf({recentWrites}: Writes, {member: {resource}, after: {metadata}}: Change): string | undefined {
  return recentWrites.find({resource, ...metadata})?.requests.at(-1)?.client?.name;
}

function fieldsOf(store: ObjectStore, {event, edits, after, cosmetic}: Change): string[] {
  if (event !== 'modified') return ['its existence'];
  const {shared} = knownKind(after);
  const own = edits.filter(
    ({segments}) => !isAmong(segments, shared) && !isDeclared(refOf(after), segments, store.settings.intent?.ignore),
  );
  return [...new Set(own.map((edit) => (cosmetic === 'order' ? formatPath(outermostList(edit.segments)) : edit.path)))];
}

/** Undefined for a change that has not been seen before, which shows progress. */
function loopKindOf({seen}: Loops, {event, edits, after, cosmetic}: Change, fields: string): LoopKind | undefined {
  if (cosmetic) return cosmetic;
  const key = `${after.kind}/${after.metadata.name}`;
  const last = seen.get(key);
  const signature = JSON.stringify([event, fields, edits.map((edit) => withoutTime(edit.after, edit.segments.at(-1)))]);
  const signatures = last?.signatures ?? new Set<string>();
  if (signatures.has(signature)) return 'cycle';
  if (signatures.size >= SIGNATURES_KEPT) signatures.clear();
  if (event === 'deleted' && after.metadata.generateName !== undefined) seen.delete(key);
  else seen.set(key, {fields, signatures: signatures.add(signature)});
  return event === 'modified' && last?.fields === fields ? 'churn' : undefined;
}

/** With back-off, the longest pause is a large share of the total time: half of it, if the pauses double. */
function isBackingOff({startedAt, lastAt, longestGapMs, sinceLongestGap}: Streak): boolean {
  return longestGapMs >= BACK_OFF_SHARE * (lastAt - startedAt) && sinceLongestGap <= MOST_WRITES_PER_RETRY;
}

function isLoop(tree: Tree, streak: Streak): boolean {
  const {loopKind, count, startedAt, lastAt} = streak;
  const span = lastAt - startedAt;
  if (isBackingOff(streak)) return false;
  // New values may be progress, unless they come fast from an object that says it is done.
  if (loopKind === 'churn')
    return count >= 20 && span >= 3000 && span / count <= 500 && tree.waiting.pendingSince === undefined;
  return (count >= 5 && span >= 3000) || (count >= 50 && span >= 1500);
}

/** A loop that changes an object wakes the controller, which then repeats all its needless writes too. */
function followsFromAnother(tree: Tree, {loopKind, lastAt}: Streak, streaks: Loops['streaks']): boolean {
  if (loopKind !== 'noop' || !tree.target) return false;
  return [...streaks.values()].some(
    (other) => other.loopKind !== 'noop' && isRunning(other, lastAt) && isLoop(tree, other),
  );
}

function isEndless(store: ObjectStore, tree: Tree, streak: Streak): boolean {
  const span = streak.lastAt - streak.startedAt;
  const isVeryFast = streak.loopKind !== 'churn' && streak.count >= 100 && span >= 10_000;
  return isLoop(tree, streak) && (isVeryFast || span >= store.settings.timeoutMs);
}

function isRunning({count, startedAt, lastAt}: Streak, now: number): boolean {
  return now - lastAt <= Math.max(1000, (2 * (lastAt - startedAt)) / count);
}

function draft(
  tree: Tree,
  {object, loopKind, fields, writer, count, startedAt, lastAt, evidence}: Streak,
): FindingDraft {
  const {what, advice} = LOOP_KINDS[loopKind];
  const by = writer === undefined ? '' : ` by ${writer}`;
  return {
    tree,
    object,
    key: `${object.namespace}/${object.kind}/${object.name}`,
    clients: writer === undefined ? undefined : [writer],
    path: fields[0],
    message: `written ${count} times in ${showDuration(lastAt - startedAt)}${by} with no new input; ${what(showList(fields))}`,
    advice,
    declaration:
      loopKind === 'timestamps' || loopKind === 'churn'
        ? {ignore: fields.map((path) => ({kind: object.kind, path}))}
        : undefined,
    evidence,
  };
}

function fromAuditLog({last: {write, client, tree}, count, startedAt, evidence}: Series): FindingDraft {
  return {
    tree,
    object: refAt(write),
    clients: [client.name],
    severity: 'warning',
    message: `${client.name} made ${count} writes to it (${showRequest(write)}) in ${showDuration(write.at - startedAt)}, with no long pause`,
    advice:
      "The log doesn't show what changed. To see that, run kubectl reconcile-watch on the object. Write only when something has changed.",
    evidence,
  };
}
