import pMap from 'p-map';
import type {NewEntry} from '../../model/entry.js';
import {NOISY_RESOURCES} from '../../model/resource.js';
import {hasCode} from '../../kube/api-error.js';
import type {Cluster, ResourceType} from '../../kube/cluster.js';
import {PARALLEL_LISTS, selectorOfName} from '../../kube/list.js';
import type {ObjectTree} from '../../sources/object-tree.js';
import type {WatchSet} from '../../sources/watch-set.js';
import {UserError} from '../../model/user-error.js';
import {showList} from '../../model/words.js';
import {isWatchable, whereOf, type Wanted} from './wanted.js';

export interface FollowersOptions {
  cluster: Cluster;
  wanted: Wanted;
  tree: ObjectTree;
  watches: WatchSet;
  signal: AbortSignal;
}

/** One watch for each kind that could hold a target, an input or a child. */
export class Followers {
  readonly #tried = new Set<string>();
  #forbidden: string[] = [];

  constructor(private readonly options: FollowersOptions) {}

  /** The kinds that the user named. The run can't do without them. */
  async followNamed(): Promise<void> {
    const {wanted} = this.options;
    const named = [...wanted.targets, ...wanted.inputs];
    for (const {type} of named) {
      if (this.#tried.has(type.resource)) continue;
      this.#tried.add(type.resource);
      const ofType = named.filter((target) => target.type.resource === type.resource);
      try {
        await this.#followEverywhere(type);
      } catch (error) {
        if (!hasCode(error, 403)) throw error;
        this.#forbidden.push(type.resource);
        // A role may grant only one namespace, or only certain names.
        const whole = ofType.find(({name}) => name === undefined);
        const distinct = new Map(ofType.map((each) => [`${each.namespace}/${each.name}`, each]));
        for (const {name, namespace = wanted.namespace} of whole ? [whole] : distinct.values()) {
          await this.#follow(type, namespace, name).catch((refusal: unknown) => {
            if (!hasCode(refusal, 403)) throw refusal;
            const fix = `Ask for "list" and "watch" on ${type.resource}${whereOf(wanted, ofType)}.`;
            throw new UserError(`${refusal.message}. ${fix}`);
          });
        }
      }
    }
  }

  /** Every other kind that a child could be, if it is new to us. Gives a coverage note on the kinds that it cannot follow. */
  async followRest(types: ResourceType[]): Promise<NewEntry[]> {
    const {wanted, signal} = this.options;
    const queue = types.filter(
      (type) =>
        isWatchable(type) &&
        (type.namespaced || wanted.clusterWide) &&
        !NOISY_RESOURCES.has(type.resource) &&
        !this.#tried.has(type.resource),
    );
    for (const {resource} of queue) this.#tried.add(resource);
    const messages: string[] = [];
    const follow = async (type: ResourceType): Promise<void> => {
      try {
        if (!signal.aborted) await this.#followEverywhere(type);
      } catch (error) {
        if (signal.aborted) return;
        if (!(error instanceof UserError)) throw error;
        if (hasCode(error, 403)) this.#forbidden.push(type.resource);
        else messages.push(`Children among ${type.resource} are not seen: ${error.message}`);
      }
    };
    await pMap(queue, follow, {concurrency: PARALLEL_LISTS});

    if (this.#forbidden.length > 0) {
      const namespaces = this.#namespaces().filter((each) => each !== undefined);
      const where = namespaces.length === 0 ? 'cluster-wide' : `in namespace ${showList(namespaces)}`;
      const kinds = this.#forbidden.toSorted().join(', ');
      messages.unshift(`Children of these kinds are not seen without "list" and "watch" on them ${where}: ${kinds}.`);
      this.#forbidden = [];
    }
    return messages.map((message) => ({type: 'limit', message}));
  }

  #namespaces(): Array<string | undefined> {
    const {clusterWide, namespaces} = this.options.wanted;
    return clusterWide ? [undefined] : namespaces;
  }

  async #followEverywhere(type: ResourceType): Promise<void> {
    for (const namespace of type.namespaced ? this.#namespaces() : [undefined]) await this.#follow(type, namespace);
  }

  async #follow(type: ResourceType, namespace: string | undefined, name?: string): Promise<void> {
    const {cluster, tree, watches, signal} = this.options;
    await watches.add(cluster, type, {
      namespace,
      fieldSelector: name === undefined ? undefined : selectorOfName(name),
      signal,
      batchWhenBusy: true,
      onEvent: (event, object, since) => tree.take(type.resource, event, object, since),
    });
  }
}
