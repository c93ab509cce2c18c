import {uidOf} from '../history/object.js';
import {CHATTER} from '../history/resource.js';
import {hasCode} from '../kube/api-error.js';
import type {Cluster} from '../kube/cluster.js';
import {NAMESPACES} from '../kube/core.js';
import {discover} from '../kube/discovery.js';
import {serverTime} from '../kube/server-time.js';
import {belongingsOf, type Belongings} from './belongings.js';
import {whyInUse} from './in-use.js';
import {takeInventory, type Item, type Reach} from './inventory.js';
import {lifeOf, type Life} from './life.js';
import {createdAt, creatorOf, RUN_LABEL, scratchNamespaceOf, tokenOf, trialIn} from './marks.js';
import {LEASE_TYPE, readLeases, whyNeeded} from './run-lease.js';

export interface Run extends Belongings, Life {
  id: string;
  /** When the oldest of its objects was created. */
  startedAt: number;
  lease?: Item;
  /** Why those of its installed objects that must stay do. */
  inUse: Map<Item, string>;
}

export interface Survey {
  /** By the server's clock. */
  now: number;
  /** Oldest first. */
  runs: Run[];
  /** By resource. */
  reach: Map<string, Reach>;
}

export interface RunChoice {
  /** Empty for all. */
  runs: string[];
  /** Of all runs, only those with something in this namespace. */
  namespace?: string;
  /** Takes the named runs for over where that can't be told. */
  force: boolean;
}

/** How many scratch namespaces to try by name, past the last that is known to be there. */
const NAMES_AHEAD = 40;

/** What runs have in the cluster. It changes nothing. */
export async function survey(cluster: Cluster, choice: RunChoice): Promise<Survey> {
  const types = (await discover(cluster)).types.filter(
    ({resource, verbs}) => verbs.includes('list') && verbs.includes('delete') && !CHATTER.has(resource),
  );
  const now = await serverTime(cluster);
  const labelled = await takeInventory(cluster, types, RUN_LABEL);
  // After the objects: a run takes its Lease before it creates any.
  const leases = await readLeases(cluster);
  const found = [...leases.leases, ...labelled.items].flatMap(({object}) => creatorOf(object) ?? []);
  const ids = [...new Set(choice.runs.length > 0 ? choice.runs : found)];
  // What controllers made has no label, so it takes a look at everything.
  const {items, reach} = ids.length > 0 ? await takeInventory(cluster, types) : labelled;
  if (reach.get(NAMESPACES.resource) === 'none') {
    for (const id of ids) items.push(...(await namespacesByName(cluster, id, items)));
  }
  reach.set(LEASE_TYPE.resource, leases.reach);

  const runs = ids.flatMap((id): Run[] => {
    const belongings = belongingsOf(id, items);
    const held = leases.leases.find(({run}) => run === id);
    const lease = held && {type: LEASE_TYPE, object: held.object};
    const all = itemsOf({...belongings, lease});
    if (all.length === 0 || (choice.runs.length === 0 && !touches(all, choice.namespace))) return [];
    const life = lifeOf(id, all, leases, now);
    const forced = choice.force && life.state === 'unknown' && {state: 'over' as const, sign: 'you say so'};
    const startedAt = Math.min(...all.map(({object}) => createdAt(object)));
    return [{id, startedAt, lease, inUse: new Map(), ...belongings, ...life, ...forced}];
  });

  const over = runs.filter(({state}) => state === 'over');
  const doomed = new Set(over.flatMap(itemsOf).map(({object}) => uidOf(object)));
  const isDoomed = ({object}: Item): boolean => doomed.has(uidOf(object));
  for (const {installed, inUse} of over) {
    for (const item of installed) {
      const reason = whyNeeded(item, leases, now) ?? (await whyInUse(cluster, item, isDoomed));
      if (reason !== undefined) inUse.set(item, reason);
    }
  }
  return {now, runs: runs.sort((a, b) => a.startedAt - b.startedAt), reach};
}

export function itemsOf({namespaces, copies, output, installed, lease}: Belongings & Pick<Run, 'lease'>): Item[] {
  return [...namespaces, ...copies, ...output, ...installed, ...(lease ? [lease] : [])];
}

function touches(items: Item[], namespace: string | undefined): boolean {
  return namespace === undefined || items.some(({object}) => object.metadata.namespace === namespace);
}

/** The least role for stress may get a namespace, but not list them. A run numbers its own from 0. */
async function namespacesByName(cluster: Cluster, run: string, known: Item[]): Promise<Item[]> {
  const found: Item[] = [];
  let last = known.reduce((most, {object}) => Math.max(most, trialIn(object.metadata.namespace, run) ?? 0), 0);
  for (let trial = 0; trial <= last + NAMES_AHEAD; trial++) {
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
