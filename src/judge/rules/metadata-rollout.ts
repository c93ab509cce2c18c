import {classOfPath, isContent} from '../../history/diff.js';
import {nameOf, refOf, type ObjectRef} from '../../history/object.js';
import {isTool} from '../../history/tool.js';
import type {Change} from '../change.js';
import {isDeclared} from '../fields.js';
import {HiddenRollout, holdsLabel, isLabel} from '../hidden-rollout.js';
import {isInactive} from '../kinds.js';
import type {Charge, Rule} from '../rule.js';
import type {Tree} from '../tree.js';
import {showDuration, showValue} from '../words.js';
import {canRead, type World} from '../world.js';
import {isKubectl} from '../writer.js';

/** In a watch, a child's change this long after the metadata's, with nothing between, is taken for a coincidence. */
const WINDOW_MS = 5000;

interface Trigger {
  seq: number;
  at: number;
  what: string;
  stimuli: number;
  added: Map<string, ObjectRef>;
  deleted: Set<string>;
}

interface Watched {
  trigger?: Trigger;
  /** When the tree last had any change but a heartbeat or an input to metadata. */
  busyAt: number;
  /** A child changed with no input to explain it, so the next reconcile may well have something to repair. */
  drifted: boolean;
  suspects: Map<string, {charge: Charge; field?: string}>;
  hidden: HiddenRollout;
}

/** On a settled, undrifted tree, a change to metadata alone should leave every child's spec and data as they are. */
export const metadataRollout: Rule = {
  id: 'metadata-rollout',
  severity: 'error',
  yieldsTo: ['hot-loop', 'field-fight'],
  observe(world) {
    const trees = new WeakMap<Tree, Watched>();
    const watchedOf = (tree: Tree): Watched => {
      const watched = trees.get(tree) ?? {
        busyAt: -Infinity,
        drifted: false,
        suspects: new Map(),
        hidden: new HiddenRollout(windowOf(world)),
      };
      trees.set(tree, watched);
      return watched;
    };
    return {
      onChange(change) {
        const {tree, member, after} = change;
        const affected =
          tree.target || tree.trial
            ? [tree]
            : [...world.trees.values()].filter((each) => canRead(each, after.metadata.namespace));
        for (const each of affected) {
          const watched = watchedOf(each);
          // What was heard of late is in no known order, and so shows no cause.
          const late = change.since !== undefined;
          if (late) watched.trigger = undefined;
          if (isMetadataInput(change)) {
            watched.hidden.noteLabel(change);
            if (!late) arm(world, each, watched, change);
          } else if (holdsLabel(change)) watched.hidden.noteLabel(change);
          else if (member.role === 'child') follow(world, watched, change);
          else if (change.input || isContent(change.class)) {
            watched.hidden.noteAsk(change);
            Object.assign(watched, {trigger: undefined, drifted: false});
          }
          if (!late && each === tree && !change.input && !change.heartbeat && tree.pendingSince === undefined)
            watched.hidden.noteAnswer();
          if (!isMetadataInput(change) && !change.heartbeat && !watched.trigger) watched.busyAt = change.at;
        }
      },
      *onClose(tree) {
        // Only now is it known which fields move by themselves.
        for (const {charge, field} of watchedOf(tree).suspects.values()) {
          if (field === undefined || !world.heartbeats.has(field)) yield charge;
        }
      },
      doubtOf: (tree) => watchedOf(tree).hidden.doubt,
    };
  },
};

function windowOf({settings}: World): number {
  return Math.max(WINDOW_MS, 2 * settings.quietMs);
}

function isMetadataInput({input, member, edits, class: changeClass}: Change): boolean {
  return input && member.role !== 'child' && changeClass === 'metadata-only' && edits.every(isLabel);
}

function arm(world: World, tree: Tree, watched: Watched, {seq, at, after, before, edits, member}: Change): void {
  const wasPending = tree.pendingSince !== undefined && !(member === tree.target && tree.pendingSince === at);
  const settled = tree.trial
    ? tree.action === 'annotate'
    : before && !watched.drifted && !wasPending && !tree.unansweredAt && at - watched.busyAt >= world.settings.quietMs;
  const what = `${edits[0]?.path} changed on ${nameOf(after)}`;
  watched.trigger = settled ? {seq, at, what, stimuli: tree.stimuli, added: new Map(), deleted: new Set()} : undefined;
}

function follow(world: World, watched: Watched, change: Change): void {
  const {tree, event, after, at, seq} = change;
  const object = refOf(after);
  const edit = change.edits.find(
    ({segments}) => isContent(classOfPath(segments)) && !isDeclared(object, segments, world.settings.intent?.ignore),
  );
  if (event === 'modified' && !edit) return;
  // An edit by hand is drift, whenever it comes.
  if (edit && isKubectl(change.writer) && !isTool(change.writer)) {
    return void Object.assign(watched, {trigger: undefined, drifted: true});
  }
  const rolls = edit ? !world.heartbeats.has(`${after.kind} ${edit.path}`) : event === 'deleted' && !isInactive(after);
  if (rolls) watched.hidden.noteRoll(change);
  const {trigger} = watched;
  const window = tree.trial ? Infinity : windowOf(world);
  if (!trigger || trigger.stimuli !== tree.stimuli || at - trigger.at > window) {
    watched.trigger = undefined;
    // A target that was still waiting for its controller when the watch began explains its first children.
    const awaited = event === 'added' && tree.target && world.statusOf(tree.target).state !== 'current';
    if (at - watched.busyAt >= world.settings.quietMs && !change.heartbeat && !awaited) watched.drifted = true;
    return;
  }
  // The first child to roll is the one to name: the rest follow from it.
  const suspect = (rolled: ObjectRef, happened: string): void => {
    const charge = {
      tree,
      object: rolled,
      key: `${tree.trial ? '' : tree.id}/${rolled.kind}/${edit?.path}`,
      path: edit?.path,
      message: `${happened} ${showDuration(at - trigger.at)} after ${trigger.what}, a metadata-only change`,
      advice:
        "Likely cause: the child is derived from a resourceVersion, a generation, the time or a hash of a whole object. Derive it from the input's spec or data alone.",
      declaration: edit && {ignore: [{kind: rolled.kind, path: edit.path}]},
      evidence: [trigger.seq, seq],
    };
    watched.suspects.set(charge.key, {charge, field: edit && `${after.kind} ${edit.path}`});
    Object.assign(watched, {trigger: undefined, busyAt: at});
  };
  if (edit) return suspect(object, `${edit.path} went from ${showValue(edit.before)} to ${showValue(edit.after)}`);
  if (event === 'added') trigger.added.set(after.kind, object);
  else if (!isInactive(after)) trigger.deleted.add(after.kind);
  const replacement = trigger.added.get(after.kind);
  if (replacement && trigger.deleted.has(after.kind)) suspect(replacement, 'it replaced another');
}
