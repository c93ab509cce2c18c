import {classOfPath, isContent} from '../../model/diff.js';
import {groupOf, type Json, type KubeObject} from '../../model/object.js';
import {valueAt} from '../../model/path.js';
import {holdsUnstartable} from '../../model/unstartable.js';
import {observedGeneration} from '../conditions.js';
import {isInactive} from '../kinds.js';
import {ownersOf, podSpecOf, whyStuck} from '../pods.js';
import type {Member, Tree} from '../tree.js';
import {isMadeByKubernetes} from '../under-test.js';
import type {Difference} from './compare.js';
import {isInStatus} from './topmost.js';

/**
 * A StatefulSet whose template is right again, and which still waits for a Pod of the bad one to become Ready before it
 * replaces that Pod. This is kubernetes/kubernetes#67250.
 */
export interface StuckRollback {
  statefulSet: Member;
  pod: Member;
  /** As in "cannot be scheduled". */
  why: string;
  /** What else differs in the controller's own objects. It may be waiting for the Pod. */
  others: Difference[];
}

/** Undefined unless the controller has taken the bad value out of everything that it writes itself. */
export function findStuckRollback(tree: Tree, differences: Difference[]): StuckRollback | undefined {
  const stuck = tree.children().flatMap((pod) => {
    const why = whyStuck(pod.object);
    return why === undefined ? [] : {pod, why, statefulSet: ownersOf(tree, pod.object)[0]};
  });
  const [first] = stuck;
  if (!first?.statefulSet || !stuck.every(({statefulSet}) => statefulSet && replacesItsPods(statefulSet.object)))
    return undefined;
  const isOwn = (object: KubeObject): boolean => !podSpecOf(object) && !isMadeByKubernetes(object);
  const keepsBadValue = [...tree.members.values()].some(
    ({object, role}) =>
      (role !== 'child' || isOwn(object)) && !isInactive(object) && holdsUnstartable(contentOf(object)),
  );
  if (keepsBadValue) return undefined;
  const others = differences.filter((each) => !isInStatus(each) && isOwn(each.subject.source));
  return {...first, statefulSet: first.statefulSet, others};
}

/** With OnDelete, it is for whoever chose that to replace the Pods. */
function replacesItsPods(object: KubeObject): boolean {
  return (
    object.kind === 'StatefulSet' &&
    groupOf(object) === 'apps' &&
    valueAt(object, ['spec', 'updateStrategy', 'type']) !== 'OnDelete' &&
    observedGeneration(object) === object.metadata.generation
  );
}

function contentOf(object: KubeObject): Json {
  return Object.entries(object).flatMap(([key, value]) => (isContent(classOfPath([key])) ? [value as Json] : []));
}
