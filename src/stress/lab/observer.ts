import type {History} from '../../history/history.js';
import {uidOf, type KubeObject} from '../../history/object.js';
import {redact} from '../../history/redact.js';
import {isTool} from '../../history/tool.js';
import type {Write} from '../../history/write.js';
import {showList} from '../../judge/words.js';
import {hasCode} from '../../kube/api-error.js';
import type {Cluster, ResourceType} from '../../kube/cluster.js';
import {follow, type FollowEvent, type Following} from '../../kube/follow.js';
import {Gaps} from '../../sources/gaps.js';
import {entryOf, isHearsay} from '../../sources/hearsay.js';
import {CHATTER} from '../../history/resource.js';
import {UserError} from '../../user-error.js';
import type {Subject} from '../subject/subject.js';
import {Ambient} from './ambient.js';
import type {Attribution} from './attribution.js';
import type {Copy} from './copy.js';

const PARALLEL_LISTS = 8;
/** Kinds are watched apart, so a child can be heard of before its owner. */
const OWNER_LATE_MS = 5000;

interface Sighting {
  type: ResourceType;
  event: FollowEvent;
  object: KubeObject;
  at: number;
}

/** Watches every kind, and records what belongs to a trial. */
export class Observer {
  readonly ambient = new Ambient();
  /** Copies that hold nothing, and so show what any namespace receives. */
  readonly empty = new WeakSet<Copy>();
  /** Trials that have had their verdict. */
  readonly ended = new WeakSet<Copy>();
  readonly #following = new Map<string, Following>();
  readonly #relevant: Set<string>;
  readonly #gaps: Gaps;
  /** What the controller created during the trials that can't be traced to one, as `resource name`. */
  readonly strays = new Set<string>();
  /** The UIDs of objects that began as someone else's. No label or owner given to them later makes them ours. */
  readonly #foreign = new Set<string>();
  #unclaimed: Sighting[] = [];

  constructor(
    private readonly history: History,
    private readonly attribution: Attribution,
    subjects: Subject[],
  ) {
    this.#relevant = new Set(
      subjects.flatMap(({target, inputs}) => [target, ...inputs]).map(({type}) => type.resource),
    );
    this.#gaps = new Gaps([...this.#relevant], (draft) => history.append(draft));
  }

  /** `namespace` narrows the watches, for a user who may see no more than that. */
  async start(
    cluster: Cluster,
    types: ResourceType[],
    namespace: string | undefined,
    signal: AbortSignal,
  ): Promise<void> {
    const queue = types.filter(({resource, verbs}) => verbs.includes('watch') && !CHATTER.has(resource));
    const unseen: string[] = [];
    const work = async (): Promise<void> => {
      for (let type = queue.shift(); type; type = queue.shift()) {
        try {
          await this.#follow(cluster, type, namespace, signal);
        } catch (error) {
          signal.throwIfAborted();
          if (!(error instanceof UserError)) throw error;
          if (this.#relevant.has(type.resource)) throw hasCode(error, 403) ? cannotWatch(error, namespace) : error;
          unseen.push(type.resource);
        }
      }
    };
    await Promise.all(Array.from({length: PARALLEL_LISTS}, work));
    if (unseen.length === 0) return;
    const message = `Children of these kinds are not compared, as they can't be listed and watched: ${showList(unseen.sort(), 12)}.`;
    this.history.append({type: 'limit', message});
  }

  /** Whether the watch on some kind that a trial has used is down. */
  get isBlind(): boolean {
    return [...this.#relevant].some((resource) => this.#following.get(resource)?.outage() !== undefined);
  }

  /** Resolves once the kinds that trials have used are shown as they are around a copy, or `isBlind` says otherwise. */
  async confirm({site}: Copy): Promise<void> {
    const used = [...this.#relevant].flatMap((resource) => this.#following.get(resource) ?? []);
    await Promise.all(used.map(async (following) => (await following.matches(site.namespace)) || following.confirm()));
  }

  takeWrite(write: Write, at: number): void {
    if (isTool(write.agent) || this.ambient.has(write.resource, write.name)) return;
    const copy = this.attribution.ofWrite(write);
    const isCreate =
      write.source === 'tap' && write.code === 201 && write.subresource === undefined && !CHATTER.has(write.resource);
    if (isCreate && !copy && !write.owners?.length && this.attribution.copies.some(({spec}) => spec))
      this.strays.add(`${write.resource} ${write.name}`);
    if (copy ? this.ended.has(copy) || this.empty.has(copy) : !this.#isOursAnyway(write)) return;
    this.history.append(entryOf(write, copy?.id), at);
  }

  /** Trials may share their objects' names, so a log line with no namespace can be some trial's without showing whose. */
  #isOursAnyway(write: Write): boolean {
    if (!isHearsay(write) || write.namespace !== undefined) return write.source === 'tap';
    return this.attribution.holdersOfName(write).some((copy) => !this.ended.has(copy));
  }

  close(): void {
    const down = [...this.#following].flatMap(([resource, following]) => {
      const outage = following.outage();
      return outage ? [{resource, ...outage}] : [];
    });
    this.#gaps.close(down, Date.now());
    if (this.strays.size === 0) return;
    const message = `The controller created ${showList(this.strays)}, which no copy owns or names. That was neither compared nor removed.`;
    this.history.append({type: 'limit', message});
  }

  async #follow(
    cluster: Cluster,
    type: ResourceType,
    namespace: string | undefined,
    signal: AbortSignal,
  ): Promise<void> {
    const {resource} = type;
    const following = await follow(cluster, type, {
      namespace,
      signal,
      onEvent: (event, object) => this.#take({type, event, object, at: Date.now()}),
      onGap: ({since, reason}) => {
        this.#gaps.take({type: 'gap', resource, since, reason}, Date.now());
        if (this.#relevant.has(resource)) for (const copy of this.attribution.copies) copy.sawGap();
      },
    });
    this.#following.set(resource, following);
  }

  #take(sighting: Sighting): void {
    const {type, event, object, at} = sighting;
    const {name, namespace, ownerReferences} = object.metadata;
    const uid = uidOf(object);
    if (event !== 'deleted') this.ambient.saw(type.resource, name, namespace);
    if (event === 'listed') this.#foreign.add(uid);
    if (this.#foreign.has(uid)) return void (event === 'deleted' && this.#foreign.delete(uid));
    const copy = this.attribution.ofObject(object);
    if (!copy) {
      while (this.#unclaimed[0] && at - this.#unclaimed[0].at > OWNER_LATE_MS) this.#unclaimed.shift();
      if (ownerReferences?.length) this.#unclaimed.push(sighting);
      else if (event !== 'deleted') this.#foreign.add(uid);
      return;
    }
    if (type.resource === 'namespaces' && name === copy.site.namespace) return;
    if (this.empty.has(copy)) return this.#learnAmbient(type.resource, name);
    const role = copy.roleOf(type.resource, name, namespace);
    if (role === 'child' && this.ambient.has(type.resource, name)) return;

    const isNew = !copy.live.has(uid);
    if (event === 'deleted') copy.live.delete(uid);
    else copy.live.set(uid, {type, object, role});
    copy.types.add(type);
    this.#relevant.add(type.resource);
    this.#gaps.sawObject(type.resource, at);
    this.#record(copy, {...sighting, event: isNew && event === 'modified' ? 'added' : event});
    copy.saw(object);
    if (isNew) this.#claim(uid);
  }

  #record(
    copy: Copy,
    {type, event, object}: Pick<Sighting, 'type' | 'object'> & {event: FollowEvent | 'released'},
  ): void {
    if (this.ended.has(copy)) return;
    const role = copy.roleOf(type.resource, object.metadata.name, object.metadata.namespace);
    this.history.append({type: 'object', event, resource: type.resource, role, tree: copy.id, object: redact(object)});
  }

  #claim(owner: string): void {
    const isOwned = ({object}: Sighting): boolean =>
      object.metadata.ownerReferences?.some(({uid}) => uid === owner) ?? false;
    const owned = this.#unclaimed.filter(isOwned);
    if (owned.length === 0) return;
    this.#unclaimed = this.#unclaimed.filter((each) => !isOwned(each));
    for (const sighting of owned) this.#take(sighting);
  }

  #learnAmbient(resource: string, name: string): void {
    this.ambient.learn(resource, name);
    for (const copy of this.attribution.copies) {
      for (const [uid, {type, object, role}] of copy.live) {
        if (role !== 'child' || !this.ambient.has(type.resource, object.metadata.name)) continue;
        copy.live.delete(uid);
        this.#record(copy, {type, object, event: 'released'});
      }
    }
  }
}

function cannotWatch({message}: Error, namespace: string | undefined): UserError {
  const other = namespace === undefined ? ' in all namespaces, or pass --same-namespace' : '';
  return new UserError(`${message}. Ask for "list" and "watch" on it${other}.`);
}
