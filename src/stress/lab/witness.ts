import type {History} from '../../history/history.js';
import {uidOf} from '../../history/object.js';
import {redact} from '../../history/redact.js';
import {CHATTER} from '../../history/resource.js';
import {isTool} from '../../history/tool.js';
import type {Write} from '../../history/write.js';
import {showList} from '../../judge/words.js';
import type {FollowEvent} from '../../kube/follow.js';
import {entryOf, isHearsay} from '../../sources/hearsay.js';
import type {Manifest, Subject} from '../subject/subject.js';
import {Ambient} from './ambient.js';
import type {Attribution} from './attribution.js';
import type {Copy} from './copy.js';
import {Watches, type Sighting} from './watches.js';

/** Kinds are watched apart, so a child can be heard of before its owner. */
const OWNER_LATE_MS = 5000;

/** Records the objects and writes that belong to a trial. */
export class Witness {
  readonly watches: Watches;
  readonly ambient = new Ambient();
  /** Foreign objects that the garbage collector would take with a copy. What happens to one copy may to any. */
  readonly adopted = new Map<string, Manifest>();
  /** Copies that hold nothing, and so show what any namespace receives. */
  readonly empty = new WeakSet<Copy>();
  /** Trials that have had their verdict. */
  readonly ended = new WeakSet<Copy>();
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
    const named = subjects.flatMap(({target, inputs}) => [target, ...inputs]).map(({type}) => type.resource);
    this.watches = new Watches(history, named, {
      onSighting: (sighting) => this.#take(sighting),
      onGap() {
        for (const copy of attribution.copies) copy.sawGap();
      },
    });
  }

  takeWrite(write: Write, at: number): void {
    if (isTool(write.agent) || this.ambient.has(write.resource, write.name)) return;
    const copy = this.attribution.ofWrite(write);
    const isCreate =
      write.source === 'tap' && write.code === 201 && write.subresource === undefined && !CHATTER.has(write.resource);
    if (isCreate && !copy && !write.owners?.length && this.attribution.copies.some(({spec}) => spec))
      this.strays.add(`${write.resource} ${write.name}`);
    if (copy ? this.ended.has(copy) || this.empty.has(copy) : !this.#isOursAnyway(write)) return;
    if (copy && write.code < 400) this.watches.noteWrite(write.resource, at);
    this.history.append(entryOf(write, copy?.id), at);
  }

  /** Trials may share their objects' names, so a log line with no namespace can be some trial's without showing whose. */
  #isOursAnyway(write: Write): boolean {
    if (!isHearsay(write) || write.namespace !== undefined) return write.source === 'tap';
    return this.attribution.holdersOfName(write).some((copy) => !this.ended.has(copy));
  }

  close(): void {
    this.watches.close();
    if (this.strays.size === 0) return;
    const message = `The controller created ${showList(this.strays)}, which no copy owns or names. That was neither compared nor removed.`;
    this.history.append({type: 'limit', message});
  }

  #take(sighting: Sighting): void {
    const {type, event, object, at} = sighting;
    const {name, namespace, ownerReferences} = object.metadata;
    const uid = uidOf(object);
    if (event !== 'deleted') this.ambient.saw(type.resource, name, namespace);
    if (event === 'listed') this.#foreign.add(uid);
    if (this.#foreign.has(uid)) return this.#takeForeign(sighting);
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
    this.watches.noteUse(type.resource, at);
    this.#record(copy, {...sighting, event: isNew && event === 'modified' ? 'added' : event});
    copy.saw(object);
    if (isNew) this.#claim(uid);
  }

  #takeForeign({type, event, object}: Sighting): void {
    const uid = uidOf(object);
    if (event === 'deleted') this.#foreign.delete(uid);
    const owners = event === 'modified' ? (object.metadata.ownerReferences ?? []) : [];
    const isOurs = (owner: {uid: string}): boolean => this.attribution.copies.some(({live}) => live.has(owner.uid));
    if (owners.some(isOurs)) this.adopted.set(uid, {type, object});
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
