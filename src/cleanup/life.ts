import type {KubeObject} from '../history/object.js';
import {TOOL} from '../history/tool.js';
import {isRunning} from '../process/stamp.js';
import type {Item} from './inventory.js';
import {createdAt, creatorOf, LEASE_ANNOTATION, PROCESS_ANNOTATION} from './marks.js';
import {isHeld, type RunLeases} from './run-lease.js';

export interface Life {
  state: 'going' | 'over' | 'unknown';
  /** How that is known. */
  sign: string;
}

/** With no Lease to go by, a run that has written nothing for this long is over. */
const SILENCE_MS = 3_600_000;

/** Whether a run is still going, by the surest sign that there is. `now` is by the server's clock. */
export function lifeOf(run: string, items: Item[], leases: RunLeases, now: number): Life {
  const own = items.map(({object}) => object).filter((object) => creatorOf(object) === run);
  const noted = (key: string): string | undefined => own.flatMap(({metadata}) => metadata.annotations?.[key] ?? [])[0];
  const isAlive = isRunning(noted(PROCESS_ANNOTATION));
  if (isAlive === true) return {state: 'going', sign: 'its process is running on this machine'};
  if (isAlive === false) return {state: 'over', sign: 'its process on this machine has gone'};

  const lease = leases.leases.find((each) => each.run === run);
  if (lease && isHeld(lease, now)) return {state: 'going', sign: 'it has renewed its Lease in the last minute'};
  if (lease) return {state: 'over', sign: 'its Lease has run out'};
  if (leases.covers(noted(LEASE_ANNOTATION))) return {state: 'over', sign: 'it has given up its Lease'};

  return items.every(({object}) => now - lastSignOn(object) > SILENCE_MS)
    ? {state: 'over', sign: 'it has written nothing for an hour'}
    : {state: 'unknown', sign: 'it has written in the last hour, and no Lease of its can be seen'};
}

function lastSignOn(object: KubeObject): number {
  const {managedFields = []} = object.metadata;
  const writes = managedFields.flatMap(({manager, time}) => (manager === TOOL && time ? Date.parse(time) : []));
  return Math.max(createdAt(object), ...writes);
}
