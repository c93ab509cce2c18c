import {refOf, type ObjectRef} from '../../history/object.js';
import {formatPath} from '../../history/path.js';
import {CHATTER} from '../../history/resource.js';
import type {Change} from '../change.js';
import {outermostList} from '../cosmetic.js';
import {isAmong, isDeclared} from '../fields.js';
import {HEARTBEAT_MS} from '../heartbeat.js';
import {knownKind} from '../kinds.js';
import type {Charge, Rule} from '../rule.js';
import {withoutTime} from '../timestamps.js';
import type {Tree} from '../tree.js';
import {showDuration, showList} from '../words.js';
import type {World} from '../world.js';
import {isKubectl} from '../writer.js';
import {refAt} from '../writes/attempt.js';

/** `churn`: the same fields take ever new values, as a counter or a random token does. */
type Manner = 'timestamps' | 'order' | 'cycle' | 'churn' | 'noop';

const MANNERS: Record<Manner, {what: (fields: string) => string; advice: string}> = {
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
      "Likely cause: each reconcile undoes the last, or undoes a default of the server's. Compute the end state, and write it once.",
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

/** Writes to one object that get nowhere, each soon after the last. */
interface Streak {
  object: ObjectRef;
  manner: Manner;
  fields: string[];
  writer?: string;
  startedAt: number;
  lastAt: number;
  count: number;
  evidence: number[];
}

interface Loops {
  stimuli: number;
  streaks: Map<string, Streak>;
  /** What each object's changes have been since the last input: which fields, and which values. */
  seen: Map<string, {fields: string; signatures: Set<string>}>;
}

/** Writes go on with no new input. A controller may write in vain for a while, so a loop must last to be one. */
export const hotLoop: Rule = {
  id: 'hot-loop',
  severity: 'error',
  yieldsTo: ['field-fight'],
  observe(world) {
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
      next: Omit<Streak, 'startedAt' | 'count' | 'evidence'>,
      seq: number,
    ): Iterable<Charge> {
      const {streaks} = loopsOf(tree);
      const key = keyOf(next.object, next.manner);
      const last = streaks.get(key);
      const from = last && next.lastAt - last.lastAt < HEARTBEAT_MS ? last : undefined;
      const evidence = [...(from?.evidence.slice(0, 2) ?? []), seq];
      const streak = {...next, startedAt: from?.startedAt ?? next.lastAt, count: (from?.count ?? 0) + 1, evidence};
      streaks.set(key, streak);
      if (isEndless(world, tree, streak)) yield charge(tree, streak);
    }

    return {
      *onChange(change) {
        if (change.input) return;
        const {tree, after, at, seq, writer} = change;
        const loops = loopsOf(tree);
        const fields = fieldsOf(world, change);
        if (fields.length === 0) return;
        const manner = mannerOf(loops, change, fields.join());
        if (manner) yield* extend(tree, {object: refOf(after), manner, fields, writer, lastAt: at}, seq);
        else loops.streaks.clear();
      },
      *onWrite({write, noop, client, tree, member}) {
        // A person may apply the same file as often as they like.
        if (write.code >= 400 || CHATTER.has(write.resource) || (isKubectl(client.manager) && !client.tapped)) return;
        const {streaks} = loopsOf(tree);
        if (!noop && streaks.size === 0) return;
        const object = refAt(write, member);
        if (!noop) return void streaks.delete(keyOf(object, 'noop'));
        if (streaks.size > STREAKS_KEPT)
          for (const [key, old] of streaks) if (write.at - old.lastAt > HEARTBEAT_MS) streaks.delete(key);
        yield* extend(tree, {object, manner: 'noop', fields: [], writer: client.name, lastAt: write.at}, write.seq);
      },
      *onClose(tree, at) {
        for (const streak of loopsOf(tree).streaks.values()) {
          if (isRunning(streak, at) && isLoop(tree, streak)) yield charge(tree, streak);
        }
      },
    };
  },
};

function keyOf({kind, namespace, name}: ObjectRef, manner: Manner): string {
  return `${kind}/${namespace}/${name}/${manner === 'noop'}`;
}

function fieldsOf(world: World, {event, edits, after, cosmetic}: Change): string[] {
  if (event !== 'modified') return ['its existence'];
  const {shared} = knownKind(after);
  const own = edits.filter(
    ({segments}) => !isAmong(segments, shared) && !isDeclared(refOf(after), segments, world.settings.intent?.ignore),
  );
  return [...new Set(own.map((edit) => (cosmetic === 'order' ? formatPath(outermostList(edit.segments)) : edit.path)))];
}

/** Undefined for a change that is news, and so shows that the tree is getting somewhere. */
function mannerOf({seen}: Loops, {event, edits, after, cosmetic}: Change, fields: string): Manner | undefined {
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

function isLoop(tree: Tree, {manner, count, startedAt, lastAt}: Streak): boolean {
  const span = lastAt - startedAt;
  // New values may be progress, unless they come fast from an object that says it is done.
  if (manner === 'churn') return count >= 20 && span >= 3000 && span / count <= 500 && tree.pendingSince === undefined;
  return (count >= 5 && span >= 3000) || (count >= 50 && span >= 1500);
}

function isEndless(world: World, tree: Tree, streak: Streak): boolean {
  const span = streak.lastAt - streak.startedAt;
  const furious = streak.manner !== 'churn' && streak.count >= 100 && span >= 10_000;
  return isLoop(tree, streak) && (furious || span >= world.settings.timeoutMs);
}

function isRunning({count, startedAt, lastAt}: Streak, now: number): boolean {
  return now - lastAt <= Math.max(1000, (2 * (lastAt - startedAt)) / count);
}

function charge(tree: Tree, {object, manner, fields, writer, count, startedAt, lastAt, evidence}: Streak): Charge {
  const {what, advice} = MANNERS[manner];
  const by = writer === undefined ? '' : ` by ${writer}`;
  return {
    tree,
    object,
    key: `${object.namespace}/${object.kind}/${object.name}`,
    path: fields[0],
    message: `written ${count} times in ${showDuration(lastAt - startedAt)}${by} with no new input; ${what(showList(fields))}`,
    advice,
    declaration:
      manner === 'timestamps' || manner === 'churn'
        ? {ignore: fields.map((path) => ({kind: object.kind, path}))}
        : undefined,
    evidence,
  };
}
