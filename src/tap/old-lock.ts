import type {KubeObject} from '../model/object.js';
import type {LeaseFacts} from './facts.js';

/** Before Leases, a leader election was held in this annotation of a ConfigMap or an Endpoints object. */
export const LEADER_ANNOTATION = 'control-plane.alpha.kubernetes.io/leader';

/** The annotation is JSON. Its quotes are escaped in a JSON body, and plain in a protobuf one. */
const HOLDER = /(holderIdentity\\?":\\?")([^"\\]+)/;
const RENEWED = /renewTime\\?":\\?"([^"\\]+)/;

export function oldLockFactsOf(text: string): LeaseFacts {
  return {holder: HOLDER.exec(text)?.[2], renewed: RENEWED.exec(text)?.[1]};
}

/** The merge patch that frees the lock, if that holder still has it. */
export function oldLockRelease({metadata}: KubeObject, holder: string): object | undefined {
  const record = metadata.annotations?.[LEADER_ANNOTATION] ?? '';
  if (oldLockFactsOf(record).holder !== holder) return undefined;
  const annotations = {[LEADER_ANNOTATION]: record.replace(HOLDER, '$1')};
  return {metadata: {resourceVersion: metadata.resourceVersion, annotations}};
}
