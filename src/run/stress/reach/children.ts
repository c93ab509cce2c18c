import {nameOf, type KubeObject} from '../../../model/object.js';
import {isCustom} from '../subject/definitions.js';
import {takesTraffic} from './addresses.js';
import {isAffectedByExtraPods, reachOf, type Reach} from './reach.js';
import type {Surroundings} from './separate.js';

/** Kinds that change what they name, select, or share a namespace or the cluster with. */
const ACTS_ON_OTHERS =
  /^(?:HorizontalPodAutoscaler|NetworkPolicy|PodDisruptionBudget|ResourceQuota|LimitRange|APIService)$|(?:WebhookConfiguration|AdmissionPolicyBinding|Class)$/;

/** Why the run must stop, if a child acts on the user's objects. That can't be told from the manifests beforehand. */
export function whyChildIsUnsafe(child: KubeObject, token: string, {user}: Surroundings): string | undefined {
  const {namespace = ''} = child.metadata;
  if (isCustom(child) && !takesTraffic(child)) return undefined;
  const isHarmful = ({by, other}: Reach): boolean => {
    if (by === 'labels') return other !== undefined && isAffectedByExtraPods(other);
    // An object with no apiVersion is only suspected, as its kind can't be listed. That is not enough to stop the run.
    return by === 'address' || (ACTS_ON_OTHERS.test(child.kind) && (by === 'effect' || Boolean(other?.apiVersion)));
  };
  const reach = reachOf(child, {namespace, token}, user).find(isHarmful);
  if (!reach) return undefined;
  const elsewhere = namespace === '' ? '' : 'run it in a namespace of its own, or ';
  const fix = reach.by === 'address' ? 'give the sample an unused address, or ' : elsewhere;
  return `The run was stopped, since the controller made ${nameOf(child)}, which ${reach.text}. To judge it, ${fix}use --sandbox.`;
}

/** Why a child must not be edited so, if it would then reach an object of the user's that it does not reach now. */
export function whyEditIsUnsafe(
  child: KubeObject,
  edited: KubeObject,
  token: string,
  {user}: Surroundings,
): string | undefined {
  const place = {namespace: child.metadata.namespace ?? '', token};
  const already = new Set(reachOf(child, place, user).map(({text}) => text));
  const reach = reachOf(edited, place, user).find(({text}) => !already.has(text));
  return reach && `with the edit, ${nameOf(child)} ${reach.text}`;
}
