import pMap from 'p-map';
import type {History} from '../../../model/history.js';
import type {KubeObject} from '../../../model/object.js';
import {NOISY_RESOURCES} from '../../../model/resource.js';
import {showList} from '../../../model/words.js';
import {hasCode} from '../../../kube/api-error.js';
import type {Cluster, ResourceType} from '../../../kube/cluster.js';
import type {FollowEvent} from '../../../kube/follow.js';
import {PARALLEL_LISTS} from '../../../kube/list.js';
import {Gaps} from '../../../sources/gaps.js';
import {WatchSet} from '../../../sources/watch-set.js';
import {UserError} from '../../../model/user-error.js';
import type {Clock} from '../../../process/clock.js';
import type {Copy} from './copy.js';

export interface WatchEvent {
  type: ResourceType;
  event: FollowEvent;
  object: KubeObject;
  at: number;
}

interface Listener {
  onEvent(event: WatchEvent): void;
  /** Changes to a kind that trials use may have been missed. */
  onGap(): void;
}

/** The watch was down when a trial was due to be judged. */
export class WatchDown extends Error {
  constructor() {
    super('The watch was down when a trial was due to be judged. Check the connection to the API server.');
  }
}

/** One watch for every kind, since a child could be of any. It records their gaps. */
export class Watches {
  readonly #gaps: Gaps;
  readonly #set: WatchSet;
  /** The resources that the user may watch, but the server would not serve, and why. */
  readonly #failed = new Map<string, string>();

  /** `named` are the resources of the targets and inputs. */
  constructor(
    private readonly history: History,
    private readonly clock: Clock,
    named: string[],
    private readonly listener: Listener,
  ) {
    this.#gaps = new Gaps(named, (draft) => history.append(draft));
    this.#set = new WatchSet(this.#gaps);
  }

  /** `namespace` narrows the watches, for a user who may see no more than that. */
  async start(
    cluster: Cluster,
    types: ResourceType[],
    namespace: string | undefined,
    signal: AbortSignal,
  ): Promise<void> {
    const queue = types.filter(({resource, verbs}) => verbs.includes('watch') && !NOISY_RESOURCES.has(resource));
    const unseen: string[] = [];
    const follow = async (type: ResourceType): Promise<void> => {
      try {
        await this.#follow(cluster, type, namespace, signal);
      } catch (error) {
        signal.throwIfAborted();
        if (!(error instanceof UserError)) throw error;
        if (this.#gaps.matters(type.resource)) throw hasCode(error, 403) ? cannotWatch(error, namespace) : error;
        unseen.push(type.resource);
        if (!hasCode(error, 403)) this.#failed.set(type.resource, error.message);
      }
    };
    await pMap(queue, follow, {concurrency: PARALLEL_LISTS});
    if (unseen.length === 0) return;
    const message = `Children of these kinds are not compared, as they can't be listed and watched: ${showList(unseen.sort(), 12)}.`;
    this.history.append({type: 'limit', message});
  }

  /** Whether the watch on some kind that a trial has used is down. */
  get isDown(): boolean {
    return this.#set.outage() !== undefined;
  }

  /** Resolves once the watches that trials use are known to be up to date in the copy's namespace, or `isDown` is true. */
  async confirm({naming}: Copy): Promise<void> {
    const used = this.#set.relevant();
    await Promise.all(
      used.map(async ({following}) => (await following.matches(naming.namespace)) || following.confirm()),
    );
  }

  /** Call before recording a trial's object of this resource. */
  noteUse(resource: string, at: number): void {
    this.#gaps.sawObject(resource, at);
  }

  /** Call when the controller has written an object of this resource for a trial. */
  noteWrite(resource: string, at: number): void {
    this.noteUse(resource, at);
    const why = this.#failed.get(resource);
    if (!this.#failed.delete(resource)) return;
    const message = `The controller writes ${resource}, which could not be watched (${why}). Run it again.`;
    this.history.append({type: 'limit', message, inconclusive: true});
  }

  /** Records the watches that are still down. */
  close(): void {
    this.#set.close();
  }

  async #follow(
    cluster: Cluster,
    type: ResourceType,
    namespace: string | undefined,
    signal: AbortSignal,
  ): Promise<void> {
    await this.#set.add(cluster, type, {
      namespace,
      signal,
      onEvent: (event, object) => this.listener.onEvent({type, event, object, at: this.clock.now()}),
      onGap: () => {
        if (this.#gaps.matters(type.resource)) this.listener.onGap();
      },
    });
  }
}

function cannotWatch({message}: Error, namespace: string | undefined): UserError {
  const other = namespace === undefined ? ' in all namespaces, or pass --same-namespace' : '';
  return new UserError(`${message}. Ask for "list" and "watch" on it${other}.`);
}
