import type {KubeObject} from '../../../model/object.js';
import type {Discovery} from '../../../kube/discovery.js';
import {parseTargets, type Target} from '../../../kube/target.js';
import {isCustom} from '../subject/definitions.js';
import {takesTraffic} from './addresses.js';
import type {Reach} from './reach.js';

/** The user's objects that --allow-reference names. */
export class AllowedReferences {
  readonly #allowed: Target[];

  constructor(wanted: string[], discovery: Pick<Discovery, 'resolve'>) {
    this.#allowed = wanted.flatMap((text) => parseTargets([text], discovery));
  }

  /** `type` is a Kind or a resource. */
  has(type: string, name: string | undefined): boolean {
    return this.#allowed.some(
      (each) => [each.type.kind, each.type.resource].includes(type) && (each.name ?? name) === name,
    );
  }

  /** Whether the user has said that the object only reads what it reaches. */
  covers(object: KubeObject, reach: Reach): boolean {
    const {other} = reach;
    return other !== undefined && mayOnlyRead(object, reach) && this.has(other.kind, other.metadata.name);
  }
}

/** Whether --allow-reference can apply. It can't for built-in kinds that are known to write, such as an autoscaler. */
export function mayOnlyRead(object: KubeObject, {by}: Reach): boolean {
  if (by === 'effect' || by === 'labels' || (by === 'address' && takesTraffic(object))) return false;
  return isCustom(object) || /^(?:Service|Ingress|ConfigMap|Secret)$/.test(object.kind);
}
