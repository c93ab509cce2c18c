import type {Edit} from '../../model/diff.js';
import {nameOf, refOf, uidOf, type KubeObject} from '../../model/object.js';
import {showCount, showList, showValue} from '../../model/words.js';
import type {Change} from '../change.js';
import {Ownership} from '../end-state/topmost.js';
import {isDeclared} from '../fields.js';
import {isInactive} from '../kinds.js';
import type {ObjectStore} from '../object-store.js';
import {podTemplatesIn, templateEdits} from '../pod-templates.js';
import type {FindingDraft, Rule} from '../rule.js';
import type {Tree} from '../tree.js';
import {isMadeByKubernetes} from '../under-test.js';

const EDITS_SHOWN = 5;
const PODS_SHOWN = 5;
const ADVICE =
  'Every existing object gets this change as soon as the new version starts. If that is not meant, keep the version, new defaults and new hashes out of what exists, or put them off until the spec next changes. If it is, say so in the release notes.';

/** What became of a trial's children between an upgrade and the next step. All maps are by UID. */
interface Upgrade {
  /** How many steps had been taken, this one included. */
  step: number;
  /** As the old version left them. */
  before: Map<string, KubeObject>;
  /** The last template that differed from the old version's. One that is changed back has still restarted the Pods. */
  edited: Map<string, {edits: Edit[]; seq: number}>;
  /** The entry that showed each as deleted, or as being deleted. */
  gone: Map<string, number>;
  added: Map<string, KubeObject>;
  /** The names of the Pods that the controller itself deleted or evicted. */
  removedPods: Set<string>;
}

/** With no change of spec, a new version of the controller should leave running Pods as they are. */
export const upgradeRollout: Rule = {
  id: 'upgrade-rollout',
  severity: 'warning',
  yieldsTo: ['hot-loop', 'field-fight'],
  needs: ['trials', 'upgrade'],
  explanation: {
    summary: 'A new version of the controller restarts Pods, or replaces a child.',
    meaning:
      'An object had settled under the command of `--upgrade-from`. With no change of spec, the new version then changed a Pod template, or deleted a child and made another in its place. The finding shows what changed, and which Pods restarted. A new child, or a change to a child outside its Pod template, is not reported.',
    causes: [
      "The controller's own version is in a Pod template: in a label, an annotation or a sidecar's image.",
      'A default has changed, or a list is built in another order.',
      'A hash in the template covers a type that has gained a field.',
      'A child has a new name, or is made again because an immutable field has changed.',
    ],
    fix: "Leave existing Pod templates alone until the spec changes. If the rollout is meant, add the child's field to `intent.ignore`, or pass `--allow upgrade-rollout`.",
  },
  observe(store) {
    const upgrades = new WeakMap<Tree, Upgrade[]>();
    const upgradeIn = (tree: Tree | undefined): Upgrade | undefined => {
      if (tree?.action !== 'upgrade') return undefined;
      const known = upgrades.get(tree) ?? [];
      if (known.at(-1)?.step !== tree.steps.length) upgrades.set(tree, [...known, beginUpgrade(tree)]);
      return upgrades.get(tree)?.at(-1);
    };
    return {
      beforeObject: ({tree}) => void upgradeIn(store.openTree(tree)),
      onChange(change) {
        const upgrade = upgradeIn(change.tree);
        if (upgrade && change.member.role === 'child') follow(store, upgrade, change);
      },
      onWrite({tree, write: {resource, verb, subresource, code, name}}) {
        const removes = verb?.startsWith('delete') || subresource === 'eviction';
        if (resource === 'pods' && removes && code < 400) upgradeIn(tree)?.removedPods.add(name ?? '*');
      },
      *onClose(tree) {
        for (const upgrade of upgrades.get(tree) ?? []) yield* draftsOf(store, tree, upgrade);
      },
    };
  },
};

function beginUpgrade(tree: Tree): Upgrade {
  const children = tree.children().filter(({object}) => object.metadata.deletionTimestamp === undefined);
  return {
    step: tree.steps.length,
    before: new Map(children.map(({object}) => [uidOf(object), object])),
    edited: new Map(),
    gone: new Map(),
    added: new Map(),
    removedPods: new Set(),
  };
}

function follow(store: ObjectStore, {before, edited, gone, added}: Upgrade, {event, after, seq}: Change): void {
  const uid = uidOf(after);
  const old = before.get(uid);
  if (!old) return void (event === 'added' && added.set(uid, after));
  if (event === 'deleted' || after.metadata.deletionTimestamp !== undefined) return void gone.set(uid, seq);
  const edits = editsBetween(store, old, after);
  if (edits.length > 0) edited.set(uid, {edits, seq});
}

function editsBetween({settings}: ObjectStore, old: KubeObject, now: KubeObject): Edit[] {
  return templateEdits(old, now).filter(({segments}) => !isDeclared(refOf(now), segments, settings.intent?.ignore));
}

/** One for each of the topmost children that rolled. What they own follows from them. */
function draftsOf(store: ObjectStore, tree: Tree, upgrade: Upgrade): FindingDraft[] {
  const children = [...upgrade.before.values()];
  const ownership = new Ownership(children.map((source) => ({role: 'child', source})));
  const podsUnder = (child: KubeObject): KubeObject[] =>
    children.filter((each) => each.kind === 'Pod' && !isInactive(each) && ownership.above(each).includes(child));
  const rolled = children.flatMap((child) => {
    const how = howItRolled(store, upgrade, child);
    return how ? {child, ...how} : [];
  });
  const topmost = rolled.filter(({child}) => !rolled.some((other) => ownership.above(child).includes(other.child)));
  const pods = topmost.filter(({child}) => child.kind === 'Pod').map(({child}) => child);
  const shown = topmost.filter(({child}) => !pods.slice(1).includes(child));
  // A warning lists others like it in one line each, so one with Pods goes first.
  return shown
    .map((each) => ({...each, own: each.child.kind === 'Pod' ? pods : podsUnder(each.child)}))
    .sort((a, b) => b.own.length - a.own.length)
    .map(({child, own, replacement, edits, seq}): FindingDraft => {
      const [first] = replacement ? [] : edits;
      const restarted = own.filter((pod) => pods.includes(pod) || upgrade.gone.has(uidOf(pod)));
      const happened = first ? `changed its Pod template: ${showEdit(first)}` : replacedBy(child, replacement);
      const listed = edits.slice(first ? 1 : 0);
      return {
        tree,
        object: refOf(child),
        key: `${child.kind} ${child.kind === 'Pod' || child.metadata.generateName ? '*' : child.metadata.name}`,
        path: first?.path,
        expected: first?.before,
        actual: first?.after,
        message: `with no change of spec, the new version ${happened}${restarts(restarted)}`,
        details: [
          ...listed.slice(0, EDITS_SHOWN).map(showEdit),
          ...(listed.length > EDITS_SHOWN ? [`and ${showCount(listed.length - EDITS_SHOWN, 'more change')}`] : []),
          ...kept(child, own.length - restarted.length, restarted.length),
        ],
        advice: ADVICE,
        evidence: [seq],
      };
    });
}

function howItRolled(
  store: ObjectStore,
  {edited, gone, added, removedPods}: Upgrade,
  child: KubeObject,
): {edits: Edit[]; seq: number; replacement?: KubeObject} | undefined {
  const {kind, metadata} = child;
  const seq = gone.get(uidOf(child));
  const isRemovedPod = kind === 'Pod' && (removedPods.has(metadata.name) || removedPods.has('*'));
  if (isMadeByKubernetes(child) && !isRemovedPod) return undefined;
  if (seq === undefined) return edited.get(uidOf(child));
  // A finished Job, or a workload at zero, is only being cleared away.
  if (isInactive(child)) return undefined;
  const made = [...added.values()].filter((each) => isRemovedPod || !isMadeByKubernetes(each));
  const runsPods = (object: KubeObject): boolean => podTemplatesIn(object).length > 0;
  const replacement =
    made.find((each) => nameOf(each) === nameOf(child)) ??
    made.find((each) => each.kind === kind) ??
    (runsPods(child) ? made.find(runsPods) : undefined);
  if (!replacement) return undefined;
  return {seq, replacement, edits: replacement.kind === kind ? editsBetween(store, child, replacement) : []};
}

function showEdit({path, before, after}: Edit): string {
  return `${path} went from ${showValue(before)} to ${showValue(after)}`;
}

function replacedBy(child: KubeObject, replacement = child): string {
  return nameOf(replacement) === nameOf(child)
    ? 'deleted it and it was made again'
    : `replaced it with ${nameOf(replacement)}`;
}

function restarts(pods: KubeObject[]): string {
  const names = pods.map(({metadata}) => metadata.name).sort();
  return names.length === 0 ? '' : `. That restarts ${showCount(names.length, 'Pod')}: ${showList(names, PODS_SHOWN)}`;
}

function kept(child: KubeObject, running: number, restarted: number): string[] {
  if (running > 0) return [`${showCount(running, 'Pod')} kept running, and will get the change when next replaced`];
  return restarted === 0 && podTemplatesIn(child).length > 0 ? ['it had no running Pod here'] : [];
}
