import {diffObjects, type Edit} from '../model/diff.js';
import {isMap, uidOf, type Json, type KubeObject} from '../model/object.js';
import {valueAt} from '../model/path.js';
import {usesOf, type ConfigKey} from './config-use.js';
import {isLastingPod, podSpecOf} from './pods.js';
import type {Member, Tree} from './tree.js';

/** A tree's objects at some earlier time, by UID. */
export type Earlier = ReadonlyMap<string, KubeObject>;

/** A key that the controller has given another value since then. */
export interface Rewrite extends ConfigKey {
  member: Member;
  edit: Edit;
  /** The fields of the spec that are known to have caused it. */
  fields: string[];
}

const CONFIG_KINDS = ['ConfigMap', 'Secret'];
const WORD = /[\w.-]+/g;

/**
 * The keys that changes to the spec have rewritten. A list or count of members follows the number of Pods, and is for
 * those that start later. So where that number has changed, a key counts only if it shows another field's value.
 */
export function rewritesSince(earlier: Earlier, tree: Tree): Rewrite[] {
  const members = [...tree.members.values()];
  const edited = new Set(tree.editedFields.map(({path}) => path));
  const specEdits = members.flatMap(({object, role}) => {
    const before = role === 'child' ? undefined : earlier.get(uidOf(object));
    return before ? diffObjects(before, object).filter(({path}) => edited.has(path)) : [];
  });
  if (specEdits.length === 0) return [];
  const counts = changedCounts(earlier, members);
  const suspects = specEdits.filter(({before, after}) => !counts.includes(after ?? before));

  return members.flatMap((member) => {
    const {object, role} = member;
    if (role !== 'child' || object.apiVersion !== 'v1' || !CONFIG_KINDS.includes(object.kind)) return [];
    const {kind, metadata} = object;
    // An immutable one is rewritten by deleting it and making it again.
    const before = [...earlier.values()].find((each) => each.kind === kind && each.metadata.name === metadata.name);
    return (before ? diffObjects(before, object) : []).flatMap((edit): Rewrite[] => {
      const [top, key] = edit.segments;
      if ((top !== 'data' && top !== 'binaryData') || key === undefined) return [];
      const shown = suspects.filter((field) => isShownIn(edit, field));
      if (counts.length > 0 && shown.length === 0) return [];
      const fields = (specEdits.length === 1 ? specEdits : shown).map(({path}) => path);
      return [{kind, name: metadata.name, key: String(key), member, edit, fields}];
    });
  });
}

/**
 * Gives a test of whether a value shows in a ConfigMap that these Pods use, and nowhere in the Pods themselves. An update
 * of many fields replaces the Pods for other reasons, so only one of just such values can show that they keep running.
 */
export function showsOnlyInConfig(objects: KubeObject[]): (value: Json | undefined) => boolean {
  const pods = objects.filter(isLastingPod);
  const specs = pods.flatMap((pod) => podSpecOf(pod) ?? []);
  const texts = objects.flatMap(({kind, metadata: {name}, data}) =>
    Object.entries(kind === 'ConfigMap' && isMap(data) ? data : {}).flatMap(([key, text = '']) =>
      specs.some((spec) => usesOf(spec, {kind, name, key}).length > 0) ? [text] : [],
    ),
  );
  const inConfig = new Set(wordsIn(texts));
  const inPods = new Set(
    wordsIn(pods.map(({spec, metadata: {labels, annotations}}) => [spec, labels, annotations]) as Json),
  );
  return (value) => {
    const words = wordsIn(value);
    return words.length > 0 && words.every((word) => inConfig.has(word) && !inPods.has(word));
  };
}

/** The old and new numbers of Pods, in all and of each workload, where they differ. */
function changedCounts(earlier: Earlier, members: Member[]): unknown[] {
  const now = members.map(({object}) => object);
  const podsIn = (objects: KubeObject[]): number => objects.filter(({kind}) => kind === 'Pod').length;
  // A rollout scales ReplicaSets with no change in the number of Pods.
  const replicas = now
    .filter(({kind}) => kind !== 'ReplicaSet')
    .map((object) => [earlier.get(uidOf(object)) ?? object, object].map((each) => valueAt(each, ['spec', 'replicas'])));
  return [[podsIn([...earlier.values()]), podsIn(now)], ...replicas].filter(([was, is]) => was !== is).flat();
}

/** Whether the text has gained the field's new value, or lost the value that was removed. */
function isShownIn(text: Edit, field: Edit): boolean {
  const [value, has, lacks] =
    field.after === undefined ? [field.before, text.before, text.after] : [field.after, text.after, text.before];
  const words = wordsIn(value);
  const count = (within: Json | undefined, word: string): number =>
    wordsIn(within).filter((each) => each === word).length;
  return words.every((word) => count(has, word) > 0) && words.some((word) => count(has, word) > count(lacks, word));
}

function wordsIn(value: Json | undefined): string[] {
  if (value === undefined || value === null) return [];
  if (Array.isArray(value) || isMap(value)) return Object.values(value).flatMap(wordsIn);
  return String(value).match(WORD) ?? [];
}
