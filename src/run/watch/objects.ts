import {setTimeout as sleep} from 'node:timers/promises';
import type {NewEntry} from '../../model/entry.js';
import {mayBeSame} from '../../model/address.js';
import type {History} from '../../model/history.js';
import type {Cluster} from '../../kube/cluster.js';
import {discover, type Discovery} from '../../kube/discovery.js';
import {Gaps, type Outage} from '../../sources/gaps.js';
import {ObjectTree} from '../../sources/object-tree.js';
import {WatchSet} from '../../sources/watch-set.js';
import {UserError} from '../../model/user-error.js';
import {Followers} from './followers.js';
import {whereOf, type Wanted} from './wanted.js';

/** A controller may install CRDs of its own, and then make children of those kinds. */
const REDISCOVER_MS = 15_000;

/** The watches of a run, with their first lists done and nothing recorded yet. */
export interface WatchedObjects {
  tree: ObjectTree;
  /** How many objects are targets now. */
  targets: number;
  /** Starts recording. */
  open(): void;
  /** A watch that bears on the verdict and is known to be down. */
  outage(): Outage | undefined;
  /** Records every change made so far, even if a connection has dropped with no error. Says whether it could. */
  confirm(): Promise<boolean>;
  /** Records the watches that are down, or that the last `confirm` could not bring up to date. */
  close(): void;
}

/** Follows the wanted objects and all that they own, until the signal aborts. */
export async function watchObjects(
  cluster: Cluster,
  discovery: Discovery,
  wanted: Wanted,
  history: History,
  signal: AbortSignal,
): Promise<WatchedObjects> {
  let opened = false;
  let unconfirmed: Outage[] = [];
  const append = (draft: NewEntry): void => {
    if (opened) history.append(draft);
  };
  const named = [...wanted.targets, ...wanted.inputs].map(({type}) => type.resource);
  const gaps = new Gaps(named, append);
  const tree = new ObjectTree(wanted, (seen) => {
    gaps.sawObject(seen.resource, Date.now());
    append(seen);
  });
  const watches = new WatchSet(gaps);
  const followers = new Followers({cluster, wanted, tree, watches, signal});

  await followers.followNamed();
  signal.throwIfAborted();
  checkNamesExist(wanted, tree);
  const coverageNotes = await followers.followRest(discovery.types);
  signal.throwIfAborted();

  async function followNewKinds(): Promise<void> {
    while (await sleep(REDISCOVER_MS, true, {signal}).catch(() => false)) {
      // An outage shows as a gap, and discovery is tried again.
      const latest = await discover(cluster).catch(() => undefined);
      if (latest) (await followers.followRest(latest.types)).forEach(append);
    }
  }

  return {
    tree,
    targets: [...tree.selected()].filter(({resource, object}) => wanted.isTarget(resource, object)).length,
    open() {
      opened = true;
      coverageNotes.forEach(append);
      tree.open();
      void followNewKinds();
    },
    outage: () => watches.outage(),
    async confirm() {
      unconfirmed = await watches.confirm();
      return !unconfirmed.some(({resource}) => gaps.matters(resource));
    },
    close: () => watches.close(unconfirmed),
  };
}

function checkNamesExist(wanted: Wanted, tree: ObjectTree): void {
  const present = [...tree.selected()];
  for (const target of [...wanted.targets, ...wanted.inputs]) {
    const {type, name, namespace = wanted.namespace} = target;
    const isIt = ({resource, object: {metadata}}: (typeof present)[number]): boolean =>
      resource === type.resource && metadata.name === name && mayBeSame(metadata.namespace, namespace);
    if (name === undefined || present.some(isIt)) continue;
    const scope = !type.namespaced ? '' : namespace === undefined ? ' -A' : ` -n ${namespace}`;
    throw new UserError(
      `${type.resource} "${name}" not found${whereOf(wanted, [target])}. See "kubectl get ${type.resource}${scope}".`,
    );
  }
}
