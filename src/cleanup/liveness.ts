import type {KubeObject} from '../model/object.js';
import {TOOL} from '../model/tool.js';
import {isRunning} from '../process/process-identity.js';
import type {Item} from './inventory.js';
import {createdAt, creatorOf, LEASE_ANNOTATION, PROCESS_ANNOTATION} from './run-labels.js';
import {isHeld, type RunLeases} from './run-lease.js';

export interface Liveness {
  state: 'going' | 'over' | 'unknown';
  /** The evidence for `state`, in words. */
  sign: string;
}

/** A run with no visible Lease counts as ended once it has written nothing for this long. */
const SILENCE_MS = 3_600_000;

/** Whether a run is still active, from the most reliable evidence available. `now` is by the server's clock. */
export function livenessOf(run: string, items: Item[], leases: RunLeases, now: number): Liveness {
  const own = items.map(({object}) => object).filter((object) => creatorOf(object) === run);
  const annotation = (key: string): string | undefined =>
    own.flatMap(({metadata}) => metadata.annotations?.[key] ?? [])[0];
  const isAlive = isRunning(annotation(PROCESS_ANNOTATION));
  if (isAlive === true) return {state: 'going', sign: 'its process is running on this machine'};
  if (isAlive === false) return {state: 'over', sign: 'its process on this machine has exited'};

  const lease = leases.leases.find((each) => each.run === run);
  if (lease && isHeld(lease, now)) return {state: 'going', sign: 'it has renewed its Lease in the last minute'};
  if (lease) return {state: 'over', sign: 'its Lease has expired'};
  if (leases.covers(annotation(LEASE_ANNOTATION))) return {state: 'over', sign: 'it has released its Lease'};

  return items.every(({object}) => now - lastWriteAt(object) > SILENCE_MS)
    ? {state: 'over', sign: 'it has written nothing for an hour'}
    : {state: 'unknown', sign: 'it has written in the last hour, and its Lease is not visible'};
}

function lastWriteAt(object: KubeObject): number {
  const {managedFields = []} = object.metadata;
  const writes = managedFields.flatMap(({manager, time}) => (manager === TOOL && time ? Date.parse(time) : []));
  return Math.max(createdAt(object), ...writes);
}
