import {classOfChange, diffObjects, isContent, type Edit} from '../model/diff.js';
import type {EntryOf} from '../model/entry.js';
import {refOf, uidOf, type KubeObject} from '../model/object.js';
import {DEFAULT_TIMEOUT_MS, MIN_QUIET_MS, type Settings} from '../model/settings.js';
import {isTool, KEY_PREFIX, TOOL} from '../model/tool.js';
import type {Address} from '../model/write.js';
import type {Change} from './change.js';
import {observedGeneration} from './conditions.js';
import {cosmeticOf} from './cosmetic.js';
import {isDeclared} from './fields.js';
import {Handlers, isFrameworkKey} from './frameworks.js';
import {healthRuleOf} from './health/kinds.js';
import {noteHeartbeat} from './heartbeat.js';
import {knownKind} from './kinds.js';
import {Schemas} from './schemas.js';
import {isPending, statusOf, type Status} from './status.js';
import {Tree, type Member} from './tree.js';
import {creatorOf, isKubectl, likelyWriter, statusWritersOf} from './writer.js';
import {keyOf} from '../model/address.js';

/** Metadata that controllers manage. A removal from it has no known writer, but is not an input. */
const LIFECYCLE = new Set<unknown>(['finalizers', 'ownerReferences']);

/** The live objects, in their trees. It turns object entries into changes. */
export class ObjectStore {
  settings: Settings = {timeoutMs: DEFAULT_TIMEOUT_MS, quietMs: MIN_QUIET_MS};
  startedAt = 0;
  /** The watch was down when the run ended, so the objects may be out of date. */
  watchWasDown = false;
  /** The controller was started behind the tap, so its writes can be told from everyone else's. */
  hasTap = false;
  /** Some target is of a kind that a controller reports on. */
  hasActiveTarget = false;
  readonly trees = new Map<string, Tree>();
  /** Holds no objects. Writes that belong to no other tree are judged under this one. */
  readonly unplaced = new Tree('');
  readonly #places = new Map<string, {tree: Tree; member: Member}>();
  /** `Kind path` of each field that is updated at a slow, steady rate. */
  readonly heartbeats = new Set<string>();
  readonly schemas = new Schemas();
  readonly handlers = new Handlers(this.schemas);

  statusOf({object, role}: Member): Status {
    return statusOf(object, role === 'target' ? this.settings.intent?.readyCondition : undefined);
  }

  /** Nothing after a trial's verdict is judged, so a closed tree is not found. */
  openTree(id: string | undefined): Tree | undefined {
    const tree = id === undefined ? undefined : this.trees.get(id);
    return tree?.closed ? undefined : tree;
  }

  /** The followed object that a request names. */
  find(address: Address): {tree: Tree; member: Member} | undefined {
    const place = this.#places.size > 0 ? this.#places.get(keyOf(address)) : undefined;
    return place?.tree.closed ? undefined : place;
  }

  /** `scope` is the prefix of the ids of the trees that it affects. */
  noteStimulus(at: number, scope = ''): void {
    for (const tree of [this.unplaced, ...this.trees.values()]) if (tree.id.startsWith(scope)) tree.noteStimulus(at);
  }

  noteGap(gap: EntryOf<'gap'>): void {
    this.watchWasDown ||= gap.open === true;
    this.noteStimulus(gap.at, gap.scope);
    this.noteOutage(gap);
  }

  noteOutage({at, since, scope = ''}: EntryOf<'gap' | 'resumed'>): void {
    for (const tree of this.trees.values()) if (tree.id.startsWith(scope)) tree.noteOutage(since, at);
  }

  noteWarning({tree, uid, reason, message}: EntryOf<'warning'>): void {
    const member = this.openTree(tree)?.members.get(uid);
    if (member) member.warning = `${reason}: ${message}`;
  }

  see(entry: EntryOf<'object'>): Change | undefined {
    const {event, object, role, resource, seq, at} = entry;
    const uid = uidOf(object);
    const id = entry.tree ?? uid;
    const tree = this.trees.get(id) ?? new Tree(id);
    if (tree.closed) return undefined;
    this.trees.set(id, tree);
    tree.version = seq;
    const known = tree.members.get(uid);
    const before = known?.object;
    const member = Object.assign(known ?? {changedAt: at}, {object, resource, role, seq});
    const key = keyOf({resource, namespace: object.metadata.namespace, name: object.metadata.name});
    if (event === 'deleted' || event === 'released') {
      tree.members.delete(uid);
      if (this.#places.get(key)?.member === member) this.#places.delete(key);
    } else if (!known) {
      tree.members.set(uid, member);
      for (const kind of knownKind(object).retains ?? []) tree.learned.retainedKinds.add(kind);
      this.#places.set(key, {tree, member});
    }
    if (role === 'target' && (event !== 'deleted' || !tree.liveTarget)) {
      tree.target = member;
      this.hasActiveTarget ||= !healthRuleOf(object).isPassive;
      tree.targetWasLive = event !== 'deleted' && object.metadata.deletionTimestamp === undefined;
    }
    this.#learnControllers(tree, member, known === undefined);
    if (tree.trial) this.handlers.see(before, object, tree.trial.purpose === 'reference');

    if (event === 'listed' || event === 'released') {
      this.#trackPending(tree, member, this.startedAt);
      return undefined;
    }
    const change = this.#read(entry, event, tree, member, before);
    this.#apply(change);
    if (entry.tree === undefined && !change.heartbeat) this.#spread(change);
    member.changedAt = at;
    return change;
  }

  #read(
    {seq, at, since, object: after}: EntryOf<'object'>,
    event: Change['event'],
    tree: Tree,
    member: Member,
    before?: KubeObject,
  ): Change {
    // Every field is there from the start, and filled in below: spreading one change into the next is slow.
    const change: Change = {
      seq,
      at,
      since,
      event,
      tree,
      member,
      before,
      after,
      edits: [],
      class: undefined,
      cosmetic: undefined,
      writer: undefined,
      input: false,
      heartbeat: false,
    };
    if (event !== 'modified' || before === undefined) {
      const finalized = event === 'deleted' && before?.metadata.deletionTimestamp !== undefined;
      change.writer = event === 'added' ? creatorOf(after) : undefined;
      change.input = member.role !== 'child' && !finalized;
      return change;
    }
    change.edits = diffObjects(before, after);
    change.class = classOfChange(change.edits);
    change.cosmetic = cosmeticOf(before, after, change.edits);
    change.writer = likelyWriter(before, after, change.edits);
    change.input = isInput(change);
    change.heartbeat = !change.input && this.#isHeartbeat(change);
    return change;
  }

  #isHeartbeat(change: Change): boolean {
    const {after, edits, cosmetic} = change;
    if (edits.every(({segments}) => isDeclared(refOf(after), segments, this.settings.intent?.ignore))) return true;
    // On a busy machine two heartbeats can arrive close together. If they were really written that fast, hot-loop
    // reports it.
    const known = cosmetic === 'timestamps' && edits.every(({path}) => this.heartbeats.has(`${after.kind} ${path}`));
    return noteHeartbeat(change) || known;
  }

  #apply(change: Change): void {
    const {tree, member, at, event, input, heartbeat, edits, after, cosmetic, class: changeClass} = change;
    const asksForWork = member.role !== 'child' && (event === 'added' || isContent(changeClass));
    if (heartbeat) {
      if ((member.lastBeat?.beats ?? 0) > 1) for (const {path} of edits) this.heartbeats.add(`${after.kind} ${path}`);
    } else if (input) {
      tree.noteInput(at);
      if (tree.trial && member.role !== 'child') tree.noteEdits(after, edits.filter(isSpecEdit));
      if (asksForWork) {
        tree.waiting.specChangedAt = at;
        tree.waiting.specSentAt = tree.inputSentAt;
        tree.waiting.unansweredSince = this.#includesItsStatus(change) ? undefined : at;
      }
    } else if (member.role === 'input' && statusWritersOf(after).some(isTool)) {
      // The simulated node starts an input Pod whether or not any controller is running.
      tree.quietSince = at;
    } else {
      tree.noteOutput(at, cosmetic === undefined);
      if (followsSpecChange(change)) tree.waiting.unansweredSince = undefined;
    }
    if (asksForWork && input) tree.waiting.pendingSince = undefined;
    this.#trackPending(tree, member, at);
  }

  /** The list after a gap shows many changes as one, so a new spec may come with the status that was written for it. */
  #includesItsStatus({tree, member, since, before, after}: Change): boolean {
    if (member !== tree.target || since === undefined) return false;
    const {generation} = after.metadata;
    if (!before && generation === 1) return this.statusOf(member).state !== 'silent';
    return generation !== before?.metadata.generation && observedGeneration(after) === generation;
  }

  /** A watch's `--with` object is an input of every tree that could read it. */
  #spread({at, after, input, class: changeClass, tree: own}: Change): void {
    const {namespace} = after.metadata;
    for (const tree of this.trees.values()) {
      if (tree === own || !canRead(tree, namespace)) continue;
      if (input && changeClass !== 'metadata-only') tree.noteInput(at);
      else if (input || changeClass === 'status') tree.stimuli++;
    }
  }

  #trackPending(tree: Tree, member: Member, at: number): void {
    if (member !== tree.target) return;
    tree.waiting.pendingSince = isPending(this.statusOf(member)) ? (tree.waiting.pendingSince ?? at) : undefined;
  }

  #learnControllers(tree: Tree, {object, role}: Member, isNew: boolean): void {
    const writers = role === 'target' ? statusWritersOf(object) : role === 'child' && isNew ? [creatorOf(object)] : [];
    for (const writer of writers)
      if (writer !== undefined && !isKubectl(writer) && !isTool(writer)) tree.learned.controllers.add(writer);
  }
}

/** Excludes the annotation that the tool adds only to trigger a reconcile. */
function isSpecEdit({segments}: Edit): boolean {
  return !segments.some((segment) => String(segment).startsWith(KEY_PREFIX));
}

/**
 * Watches catch up in any order, so a child's late change may be older than the spec change that it seems to follow.
 */
function followsSpecChange({tree, member, since}: Change): boolean {
  return since === undefined || member === tree.target || (tree.waiting.specChangedAt ?? 0) <= since;
}

export function isInput({tree, member, edits, writer, class: changeClass}: Change): boolean {
  if (writer === TOOL) return true;
  if (member.role === 'child' || changeClass === 'status') return false;
  if (writer !== undefined && (tree.trial !== undefined || tree.learned.controllers.has(writer))) return false;
  return edits.some(({segments}) => !LIFECYCLE.has(segments[1]) && !isFrameworkKey(String(segments[2])));
}

export function canRead(tree: Tree, namespace: string | undefined): boolean {
  const own = tree.target?.object.metadata.namespace;
  return tree.target !== undefined && (own === undefined || namespace === undefined || own === namespace);
}
