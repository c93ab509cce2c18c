import {uidOf} from '../model/object.js';
import {NOISY_RESOURCES} from '../model/resource.js';
import {hasCode} from '../kube/api-error.js';
import type {Cluster} from '../kube/cluster.js';
import {NAMESPACES} from '../kube/core.js';
import {discover} from '../kube/discovery.js';
import {serverTime} from '../kube/server-time.js';
import {objectsOfRun, type RunObjects} from './run-objects.js';
import {whyInUse} from './in-use.js';
import {takeInventory, type Item, type ListScope} from './inventory.js';
import {livenessOf, type Liveness} from './liveness.js';
import {createdAt, creatorOf, RUN_LABEL, scratchNamespaceOf, tokenOf, trialIn} from './run-labels.js';
import {LEASE_TYPE, readLeases, whyNeeded} from './run-lease.js';

export interface Run extends RunObjects, Liveness {
  id: string;
  /** When the oldest of its objects was created. */
  startedAt: number;
  lease?: Item;
  /** The installed objects that must be kept, with the reasons. */
  inUse: Map<Item, string>;
}

export interface FoundRuns {
  /** By the server's clock. */
  now: number;
  /** Oldest first. */
  runs: Run[];
  /** By resource. */
  reach: Map<string, ListScope>;
}

export interface RunChoice {
  /** Empty for all. */
  runs: string[];
  /** If `runs` is empty: only the runs with an object in this namespace. */
  namespace?: string;
  /** Treats the named runs as ended if their state is unknown. */
  force: boolean;
}

/** How many scratch namespaces to try by name, after the last one known to exist. */
const NAMES_TO_TRY = 40;

/** Finds the runs that have objects in the cluster. It changes nothing. */
export async function findRuns(cluster: Cluster, choice: RunChoice): Promise<FoundRuns> {
  const types = (await discover(cluster)).types.filter(
    ({resource, verbs}) => verbs.includes('list') && verbs.includes('delete') && !NOISY_RESOURCES.has(resource),
  );
  const now = await serverTime(cluster);
  const labelled = await takeInventory(cluster, types, RUN_LABEL);
  // Read the Leases after the objects, since a run creates its Lease first.
  const leases = await readLeases(cluster);
  const found = [...leases.leases, ...labelled.items].flatMap(({object}) => creatorOf(object) ?? []);
  const ids = [...new Set(choice.runs.length > 0 ? choice.runs : found)];
  // Objects that controllers created have no run label, so everything must be listed.
  const {items, reach} = ids.length > 0 ? await takeInventory(cluster, types) : labelled;
  if (reach.get(NAMESPACES.resource) === 'none') {
    for (const id of ids) items.push(...(await namespacesByName(cluster, id, items)));
  }
  reach.set(LEASE_TYPE.resource, leases.reach);

  const runs = ids.flatMap((id): Run[] => {
    const objects = objectsOfRun(id, items);
    const held = leases.leases.find(({run}) => run === id);
    const lease = held && {type: LEASE_TYPE, object: held.object};
    const all = itemsOf({...objects, lease});
    if (all.length === 0 || (choice.runs.length === 0 && !hasObjectIn(all, choice.namespace))) return [];
    const liveness = livenessOf(id, all, leases, now);
    const forced = choice.force &&
      liveness.state === 'unknown' && {state: 'over' as const, sign: 'assumed because of --force'};
    const startedAt = Math.min(...all.map(({object}) => createdAt(object)));
    return [{id, startedAt, lease, inUse: new Map(), ...objects, ...liveness, ...forced}];
  });

  const over = runs.filter(({state}) => state === 'over');
  const uidsToRemove = new Set(over.flatMap(itemsOf).map(({object}) => uidOf(object)));
  const willBeRemoved = ({object}: Item): boolean => uidsToRemove.has(uidOf(object));
  for (const {installed, inUse} of over) {
    for (const item of installed) {
      const reason = whyNeeded(item, leases, now) ?? (await whyInUse(cluster, item, willBeRemoved));
      if (reason !== undefined) inUse.set(item, reason);
    }
  }
  return {now, runs: runs.sort((a, b) => a.startedAt - b.startedAt), reach};
}

export function itemsOf({namespaces, copies, output, installed, lease}: RunObjects & Pick<Run, 'lease'>): Item[] {
  return [...namespaces, ...copies, ...output, ...installed, ...(lease ? [lease] : [])];
}

function hasObjectIn(items: Item[], namespace: string | undefined): boolean {
  return namespace === undefined || items.some(({object}) => object.metadata.namespace === namespace);
}

/** The minimal RBAC role for stress can get a namespace, but not list them. A run numbers its namespaces from 0. */
async function namespacesByName(cluster: Cluster, run: string, known: Item[]): Promise<Item[]> {
  const found: Item[] = [];
  let last = known.reduce((most, {object}) => Math.max(most, trialIn(object.metadata.namespace, run) ?? 0), 0);
  for (let trial = 0; trial <= last + NAMES_TO_TRY; trial++) {
    try {
      const object = await cluster.request('GET', `/api/v1/namespaces/${scratchNamespaceOf(tokenOf(run, trial))}`);
      found.push({type: NAMESPACES, object});
      last = Math.max(last, trial);
    } catch (error) {
      if (hasCode(error, 403)) break;
      if (!hasCode(error, 404)) throw error;
    }
  }
  return found;
}
