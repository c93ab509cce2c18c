import {classOfPath, isContent, type Edit} from '../../model/diff.js';
import {nameOf, refOf, type ObjectRef} from '../../model/object.js';
import {isTool} from '../../model/tool.js';
import type {Change} from '../change.js';
import {isDeclared} from '../fields.js';
import {HiddenRollout, holdsLabel, isLabel} from '../hidden-rollout.js';
import {isInactive} from '../kinds.js';
import type {FindingDraft, Rule} from '../rule.js';
import type {Tree} from '../tree.js';
import {showDuration, showValue} from '../../model/words.js';
import {canRead, type ObjectStore} from '../object-store.js';
import {isKubectl} from '../writer.js';

/** In a watch, a child's change this long after the metadata's, with nothing between, is taken for a coincidence. */
const WINDOW_MS = 5000;

/** Copying metadata to a child is a feature, and gives the same state on every path, so its cost is only a warning. */
const PASSED_ON = {
  severity: 'warning',
  declaration: undefined,
  advice:
    'The controller copies labels or annotations into the child, so any tool that adds one changes it. In a Pod template, that restarts the Pods. Copy only those that are meant for it.',
} as const;

interface Trigger {
  seq: number;
  at: number;
  what: string;
  edits: Edit[];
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
  suspects: Map<string, {draft: FindingDraft; field?: string}>;
  hidden: HiddenRollout;
}

/** On a settled, undrifted tree, a change to metadata alone should leave every child's spec and data as they are. */
export const metadataRollout: Rule = {
  id: 'metadata-rollout',
  severity: 'error',
  yieldsTo: ['hot-loop', 'field-fight'],
  needs: ['objects'],
  explanation: {
    summary: 'A label or annotation change rolls a child.',
    meaning:
      "On a settled target with no drifted child, someone changes only a label or annotation of the target or an input, and a child is then replaced, or its spec or data changes. Copying labels down to a child's own metadata is fine. In a watch, the child must change within 5s, or twice `--quiet-period` if that is more. It is a warning where the child only gets a copy of that label or annotation.",
    causes: [
      "The child holds an input's resourceVersion or generation, or a hash of the whole object.",
      'Every reconcile writes the time or a random value into the child.',
      "The parent's labels or annotations are copied into a Pod template.",
    ],
    fix: "Derive the child from the input's spec or data alone. If the rollout is meant, add the child's field to `intent.ignore`.",
    alsoWarns: true,
  },
  observe(store) {
    const trees = new WeakMap<Tree, Watched>();
    const watchedOf = (tree: Tree): Watched => {
      const watched = trees.get(tree) ?? {
        busyAt: -Infinity,
        drifted: false,
        suspects: new Map(),
        hidden: new HiddenRollout(windowOf(store)),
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
            : [...store.trees.values()].filter((each) => canRead(each, after.metadata.namespace));
        for (const each of affected) {
          const watched = watchedOf(each);
          // Events that arrived late are in no known order, so they can't show a cause.
          const late = change.since !== undefined;
          if (late) watched.trigger = undefined;
          if (isMetadataInput(change)) {
            watched.hidden.noteLabel(change);
            if (!late) arm(store, each, watched, change);
          } else if (holdsLabel(change)) watched.hidden.noteLabel(change);
          else if (member.role === 'child') follow(store, watched, change);
          else if (change.input || isContent(change.class)) {
            watched.hidden.noteInput(change);
            Object.assign(watched, {trigger: undefined, drifted: false});
          }
          if (!late && each === tree && !change.input && !change.heartbeat && tree.waiting.pendingSince === undefined)
            watched.hidden.noteResponse();
          if (!isMetadataInput(change) && !change.heartbeat && !watched.trigger) watched.busyAt = change.at;
        }
      },
      *onClose(tree) {
        // Which fields are heartbeats is known only at the end.
        for (const {draft, field} of watchedOf(tree).suspects.values()) {
          if (field === undefined || !store.heartbeats.has(field)) yield draft;
        }
      },
      doubtOf: (tree) => watchedOf(tree).hidden.doubt,
    };
  },
};

function windowOf({settings}: ObjectStore): number {
  return Math.max(WINDOW_MS, 2 * settings.quietMs);
}

function isMetadataInput({input, member, edits, class: changeClass}: Change): boolean {
  return input && member.role !== 'child' && changeClass === 'metadata-only' && edits.every(isLabel);
}

function arm(store: ObjectStore, tree: Tree, watched: Watched, {seq, at, after, before, edits, member}: Change): void {
  const wasPending =
    tree.waiting.pendingSince !== undefined && !(member === tree.target && tree.waiting.pendingSince === at);
  const settled = tree.trial
    ? tree.action === 'annotate'
    : before &&
      !watched.drifted &&
      !wasPending &&
      !tree.waiting.unansweredSince &&
      at - watched.busyAt >= store.settings.quietMs;
  const what = `${edits[0]?.path} changed on ${nameOf(after)}`;
  watched.trigger = settled
    ? {seq, at, what, edits, stimuli: tree.stimuli, added: new Map(), deleted: new Set()}
    : undefined;
}

function copies({segments, after}: Edit, originals: Edit[]): boolean {
  return originals.some((original) => original.segments.at(-1) === segments.at(-1) && original.after === after);
}

/** Before Kubernetes 1.24, an endpoint held its Pod's resourceVersion, which any change to the Pod's metadata moves. */
function isEndpointVersion(segments: Edit['segments']): boolean {
  return segments.at(-2) === 'targetRef' && segments.at(-1) === 'resourceVersion';
}

function follow(store: ObjectStore, watched: Watched, change: Change): void {
  const {tree, event, after, at, seq} = change;
  const object = refOf(after);
  const edit = change.edits.find(
    ({segments}) =>
      isContent(classOfPath(segments)) &&
      !isEndpointVersion(segments) &&
      !isDeclared(object, segments, store.settings.intent?.ignore),
  );
  if (event === 'modified' && !edit) return;
  // An edit by hand is drift, whenever it comes.
  if (edit && isKubectl(change.writer) && !isTool(change.writer)) {
    return void Object.assign(watched, {trigger: undefined, drifted: true});
  }
  const rolls = edit ? !store.heartbeats.has(`${after.kind} ${edit.path}`) : event === 'deleted' && !isInactive(after);
  if (rolls) watched.hidden.noteRoll(change);
  const {trigger} = watched;
  const window = tree.trial ? Infinity : windowOf(store);
  if (!trigger || trigger.stimuli !== tree.stimuli || at - trigger.at > window) {
    watched.trigger = undefined;
    // A target that was still waiting for its controller when the watch began explains its first children.
    const awaited = event === 'added' && tree.target && store.statusOf(tree.target).state !== 'current';
    if (at - watched.busyAt >= store.settings.quietMs && !change.heartbeat && !awaited) watched.drifted = true;
    return;
  }
  const isCopy =
    change.edits
      .filter(({segments}) => isContent(classOfPath(segments)))
      .every((each) => copies(each, trigger.edits)) && edit !== undefined;
  // Only the first child that changes is reported, since the rest follow from it.
  const suspect = (rolled: ObjectRef, happened: string): void => {
    const draft = {
      tree,
      object: rolled,
      key: `${tree.trial ? '' : tree.id}/${rolled.kind}/${edit?.path}`,
      path: edit?.path,
      message: `${happened} ${showDuration(at - trigger.at)} after ${trigger.what}, a metadata-only change`,
      advice:
        "Likely cause: the child is derived from a resourceVersion, a generation, the time or a hash of a whole object. Derive it from the input's spec or data alone.",
      declaration: edit && {ignore: [{kind: rolled.kind, path: edit.path}]},
      evidence: [trigger.seq, seq],
      ...(isCopy && PASSED_ON),
    };
    watched.suspects.set(draft.key, {draft, field: edit && `${after.kind} ${edit.path}`});
    Object.assign(watched, {trigger: undefined, busyAt: at});
  };
  if (edit) return suspect(object, `${edit.path} went from ${showValue(edit.before)} to ${showValue(edit.after)}`);
  if (event === 'added') trigger.added.set(after.kind, object);
  else if (!isInactive(after)) trigger.deleted.add(after.kind);
  const replacement = trigger.added.get(after.kind);
  if (replacement && trigger.deleted.has(after.kind)) suspect(replacement, 'it replaced another');
}
