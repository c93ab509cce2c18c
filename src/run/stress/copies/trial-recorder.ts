import type {History} from '../../../model/history.js';
import {uidOf} from '../../../model/object.js';
import {redact, rememberSecret} from '../../../model/redact.js';
import {NOISY_RESOURCES, OLD_LOCKS} from '../../../model/resource.js';
import {isTool} from '../../../model/tool.js';
import type {Write} from '../../../model/write.js';
import {showList} from '../../../model/words.js';
import type {FollowEvent} from '../../../kube/follow.js';
import type {Clock} from '../../../process/clock.js';
import {writeEntryOf, isIndirect} from '../../../sources/indirect-writes.js';
import type {Manifest, Subject} from '../subject/subject.js';
import type {Attribution} from './attribution.js';
import type {Copy} from './copy.js';
import {NamespaceDefaults} from './namespace-defaults.js';
import {Watches, type WatchEvent} from './watches.js';

/** Kinds are watched apart, so a child can be seen before its owner. */
const OWNER_LATE_MS = 5000;

/** Records the objects and writes that belong to a trial. */
export class TrialRecorder {
  readonly watches: Watches;
  readonly namespaceDefaults: NamespaceDefaults;
  /** Foreign objects that the garbage collector would take with a copy. If one copy has adopted any, every copy may. */
  readonly adopted = new Map<string, Manifest>();
  /** Copies that hold nothing, and so show what any namespace receives. */
  readonly empty = new WeakSet<Copy>();
  /** Trials that have had their verdict. */
  readonly ended = new WeakSet<Copy>();
  /** What the controller created during the trials that can't be traced to one, as `resource name`. */
  readonly unattributed = new Set<string>();
  /** The UIDs of objects that began as someone else's. No label or owner given to them later makes them ours. */
  readonly #foreign = new Set<string>();
  /** When the controller behind the tap last wrote anything but an Event or a leader's lock, for a trial or not. */
  lastWriteAt = 0;
  #unclaimed: WatchEvent[] = [];

  constructor(
    private readonly history: History,
    private readonly attribution: Attribution,
    subjects: Subject[],
    clock: Clock,
  ) {
    this.namespaceDefaults = new NamespaceDefaults(clock);
    const named = subjects.flatMap(({target, inputs}) => [target, ...inputs]).map(({type}) => type.resource);
    this.watches = new Watches(history, clock, named, {
      onEvent: (seen) => this.#take(seen),
      onGap() {
        for (const copy of attribution.copies) copy.sawGap();
      },
    });
  }

  takeWrite(write: Write, at: number): void {
    const copy = this.attribution.ofWrite(write);
    const mayRenewLock = !copy && write.verb === 'update' && OLD_LOCKS.has(write.resource);
    if (write.source === 'tap' && !NOISY_RESOURCES.has(write.resource) && !mayRenewLock) this.lastWriteAt = at;
    if (isTool(write.agent) || this.namespaceDefaults.has(write.resource, write.name)) return;
    const isCreate =
      write.source === 'tap' &&
      write.code === 201 &&
      write.subresource === undefined &&
      !NOISY_RESOURCES.has(write.resource);
    if (isCreate && !copy && !write.owners?.length && this.attribution.copies.some(({spec}) => spec))
      this.unattributed.add(`${write.resource} ${write.name}`);
    if (copy ? this.ended.has(copy) || this.empty.has(copy) : !this.#mayBeOfTrial(write)) return;
    if (copy && write.code < 400) this.watches.noteWrite(write.resource, at);
    this.history.append(writeEntryOf(write, copy?.id), at);
  }

  takePodCall(copy: Copy): void {
    if (!this.ended.has(copy)) this.history.append({type: 'pod-call', trial: copy.id});
  }

  /** Trials may share their objects' names, so a log line with no namespace can be some trial's without showing whose. */
  #mayBeOfTrial(write: Write): boolean {
    if (!isIndirect(write) || write.namespace !== undefined) return write.source === 'tap';
    return this.attribution.holdersOfName(write).some((copy) => !this.ended.has(copy));
  }

  close(): void {
    this.watches.close();
    if (this.unattributed.size === 0) return;
    const message = `The controller created ${showList(this.unattributed)}, which no copy owns or names. That was neither compared nor removed.`;
    this.history.append({type: 'limit', message});
  }

  #take(seen: WatchEvent): void {
    const {type, event, object, at} = seen;
    const {name, namespace, ownerReferences} = object.metadata;
    const uid = uidOf(object);
    rememberSecret(object);
    if (event !== 'deleted') this.namespaceDefaults.saw(type.resource, name, namespace);
    if (event === 'listed') this.#foreign.add(uid);
    if (this.#foreign.has(uid)) return this.#takeForeign(seen);
    const copy = this.attribution.ofObject(object);
    if (!copy) {
      while (this.#unclaimed[0] && at - this.#unclaimed[0].at > OWNER_LATE_MS) this.#unclaimed.shift();
      if (ownerReferences?.length) this.#unclaimed.push(seen);
      else if (event !== 'deleted') this.#foreign.add(uid);
      return;
    }
    if (type.resource === 'namespaces' && name === copy.naming.namespace) return;
    if (this.empty.has(copy)) return this.#learnNamespaceDefault(type.resource, name);
    const role = copy.roleOf(type.resource, name, namespace);
    if (role === 'child' && this.namespaceDefaults.has(type.resource, name)) return;

    const isNew = !copy.live.has(uid);
    if (event === 'deleted') copy.live.delete(uid);
    else copy.live.set(uid, {type, object, role});
    copy.types.add(type);
    this.watches.noteUse(type.resource, at);
    this.#record(copy, {...seen, event: isNew && event === 'modified' ? 'added' : event});
    copy.saw(object);
    if (isNew) this.#claim(uid);
  }

  #takeForeign({type, event, object}: WatchEvent): void {
    const uid = uidOf(object);
    if (event === 'deleted') this.#foreign.delete(uid);
    const owners = event === 'modified' ? (object.metadata.ownerReferences ?? []) : [];
    const isOurs = (owner: {uid: string}): boolean => this.attribution.copies.some(({live}) => live.has(owner.uid));
    if (owners.some(isOurs)) this.adopted.set(uid, {type, object});
  }

  #record(
    copy: Copy,
    {type, event, object}: Pick<WatchEvent, 'type' | 'object'> & {event: FollowEvent | 'released'},
  ): void {
    if (this.ended.has(copy)) return;
    const role = copy.roleOf(type.resource, object.metadata.name, object.metadata.namespace);
    this.history.append({type: 'object', event, resource: type.resource, role, tree: copy.id, object: redact(object)});
  }

  #claim(owner: string): void {
    const isOwned = ({object}: WatchEvent): boolean =>
      object.metadata.ownerReferences?.some(({uid}) => uid === owner) ?? false;
    const owned = this.#unclaimed.filter(isOwned);
    if (owned.length === 0) return;
    this.#unclaimed = this.#unclaimed.filter((each) => !isOwned(each));
    for (const seen of owned) this.#take(seen);
  }

  #learnNamespaceDefault(resource: string, name: string): void {
    this.namespaceDefaults.learn(resource, name);
    for (const copy of this.attribution.copies) {
      for (const [uid, {type, object, role}] of copy.live) {
        if (role !== 'child' || !this.namespaceDefaults.has(type.resource, object.metadata.name)) continue;
        copy.live.delete(uid);
        this.#record(copy, {type, object, event: 'released'});
      }
    }
  }
}
