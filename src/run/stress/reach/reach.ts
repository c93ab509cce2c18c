import {nameOf, uidOf, type KubeObject} from '../../../model/object.js';
import {formatPath} from '../../../model/path.js';
import {isCustom} from '../subject/definitions.js';
import {addressesIn} from './addresses.js';
import {referencesIn} from './references.js';
import {ANY_KIND, labelsIn, selects, selectorsIn} from './selectors.js';
import type {UserObjects} from './user-objects.js';
import {wideEffectOf} from './wide-effects.js';

/** One way in which an object of the run's would act on, or "reach", an object of the user's. */
export interface Reach {
  /** `labels`: a selector of the user's matches it. */
  by: 'reference' | 'selector' | 'labels' | 'address' | 'effect';
  /** Follows the object's name in a message, as in "selects your Deployment web". */
  text: string;
  /** The user's object, if it is one in particular. */
  other?: KubeObject;
  /** For `labels`: a label, as `key=value`, without which the selector would not match. */
  label?: string;
}

/** Where the copies are. `token` is in their names, and in the labels that are theirs alone. */
interface Place {
  namespace: string;
  token: string;
}

/** Every way in which the object, as it would be created, reaches one of the user's. */
export function reachOf(object: KubeObject, place: Place, user: UserObjects): Reach[] {
  const effect = wideEffectOf(object, user);
  return [
    ...(effect === undefined ? [] : [{by: 'effect' as const, text: effect}]),
    ...byReference(object, place, user),
    ...bySelector(object, place, user),
    ...byLabels(object, user),
    ...byAddress(object, user),
  ];
}

function byReference(object: KubeObject, {namespace, token}: Place, user: UserObjects): Reach[] {
  return referencesIn(object, namespace, user)
    .filter(({to}) => !to.metadata.name.includes(token))
    .map(({path, to}) => {
      const what = !to.apiVersion ? `${nameOf(to)}, of a kind that you may not list,` : `your ${nameOf(to)}`;
      return {by: 'reference', text: `names ${what} in ${formatPath(path)}`, other: to};
    });
}

function bySelector(object: KubeObject, {token}: Place, user: UserObjects): Reach[] {
  return selectorsIn(object).flatMap((selector): Reach | Reach[] => {
    const by = `by ${formatPath(selector.path)}`;
    const isClusterWide = ['Namespace', 'Node', 'PersistentVolume'].includes(selector.kind);
    const matched = (isClusterWide ? user.seenFrom(object) : user.beside(object)).filter((each) =>
      labelsIn(isCustom(each) ? {...each, spec: undefined} : each).some((labels) =>
        selects(selector, {...labels, kind: isCustom(each) ? each.kind : labels.kind}),
      ),
    );
    // Name the topmost owner, since the user knows a Deployment better than its Pods.
    const uids = new Set(matched.map(uidOf));
    const topmost = matched.filter(({metadata}) => !metadata.ownerReferences?.some(({uid}) => uids.has(uid)));
    if (topmost.length > 0) {
      return topmost.map((other) => {
        const pods = selector.kind === 'Pod' && other.kind !== 'Pod' ? 'the Pods of ' : '';
        return {by: 'selector', text: `selects ${pods}your ${nameOf(other)} ${by}`, other};
      });
    }
    const kind = selector.kind === ANY_KIND ? 'Pod' : selector.kind;
    const isUnsure = user.cannotList(kind, object) && !selector.sought.some((label) => label.includes(token));
    return isUnsure ? {by: 'selector', text: `may select your ${kind}s ${by}, and you may not list them`} : [];
  });
}

function byLabels(object: KubeObject, user: UserObjects): Reach[] {
  if (object.metadata.namespace !== user.sharedNamespace) return [];
  return labelsIn(object).flatMap((carried) =>
    user.selectors.flatMap(({owner, selector}): Reach | [] => {
      if (!selects(selector, carried)) return [];
      const label = selector.sought.find((each) =>
        Object.entries(carried.labels).some((pair) => pair.join('=') === each),
      );
      // A selector that requires no label is meant to match new objects. That harms only a Service or a disruption
      // budget.
      if (label === undefined && (carried.kind !== 'Pod' || !isAffectedByExtraPods(owner))) return [];
      const text = `would be selected by your ${nameOf(owner)}, through ${formatPath(carried.path)}`;
      return {by: 'labels', text, other: owner, label};
    }),
  );
}

function byAddress(object: KubeObject, user: UserObjects): Reach[] {
  return addressesIn(object).flatMap(({path, value}): Reach | [] => {
    const other = user.addresses.get(value);
    if (!other) return [];
    const text = `would share the traffic of your ${nameOf(other)} in ${other.metadata.namespace}, through ${formatPath(path)}`;
    return {by: 'address', text, other};
  });
}

/** Whether selecting extra Pods changes what the object does for the user's Pods. */
export function isAffectedByExtraPods(object: KubeObject): boolean {
  return !isCustom(object) && (object.kind === 'Service' || object.kind === 'PodDisruptionBudget');
}
