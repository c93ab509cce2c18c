import {classOfChange, diffObjects, isContent} from '../history/diff.js';
import type {EntryOf} from '../history/entry.js';
import {refOf, uidOf, type KubeObject} from '../history/object.js';
import {DEFAULT_TIMEOUT_MS, MIN_QUIET_MS, type Settings} from '../history/settings.js';
import {isTool, TOOL} from '../history/tool.js';
import type {Address} from '../history/write.js';
import type {Change} from './change.js';
import {observedGeneration} from './conditions.js';
import {cosmeticOf} from './cosmetic.js';
import {isDeclared} from './fields.js';
import {isFrameworkKey} from './frameworks.js';
import {takePulse} from './heartbeat.js';
import {knownKind} from './kinds.js';
import {isPending, statusOf, type Status} from './status.js';
import {Tree, type Member} from './tree.js';
import {creatorOf, isKubectl, likelyWriter, statusWritersOf} from './writer.js';
import {keyOf} from './writes/attempt.js';

/** Metadata that controllers keep for themselves. A removal from it has no known writer, but is no input. */
const LIFECYCLE = new Set<unknown>(['finalizers', 'ownerReferences']);

/** What the history has shown so far: the live objects in their trees. It turns object entries into changes. */
export class World {
  settings: Settings = {timeoutMs: DEFAULT_TIMEOUT_MS, quietMs: MIN_QUIET_MS};
  startedAt = 0;
  /** The watch was down when the run ended, so the objects may be out of date. */
  blind = false;
  readonly trees = new Map<string, Tree>();
  /** Holds no objects. Writes that bear on no other tree are judged as its. */
  readonly unplaced = new Tree('');
  readonly #places = new Map<string, {tree: Tree; member: Member}>();
  /** `Kind path` of each field seen to beat steadily. */
  readonly heartbeats = new Set<string>();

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

  /** `scope` starts the id of each tree that it reached. */
  noteStimulus(at: number, scope = ''): void {
    for (const tree of [this.unplaced, ...this.trees.values()]) if (tree.id.startsWith(scope)) tree.noteStimulus(at);
  }

  noteGap(gap: EntryOf<'gap'>): void {
    this.blind ||= gap.open === true;
    this.noteStimulus(gap.at, gap.scope);
    this.noteOutage(gap);
  }

  noteOutage({at, since, scope = ''}: EntryOf<'gap' | 'resumed'>): void {
    for (const tree of this.trees.values()) if (tree.id.startsWith(scope)) tree.excuse(since, at);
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
      for (const kind of knownKind(object).retains ?? []) tree.retained.add(kind);
      this.#places.set(key, {tree, member});
    }
    if (role === 'target' && (event !== 'deleted' || !tree.liveTarget)) {
      tree.target = member;
      tree.targetLived = event !== 'deleted' && object.metadata.deletionTimestamp === undefined;
    }
    this.#learnControllers(tree, member, known === undefined);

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
    // On a busy machine two beats can be heard close together. If they really are, hot-loop says so.
    const known = cosmetic === 'timestamps' && edits.every(({path}) => this.heartbeats.has(`${after.kind} ${path}`));
    return takePulse(change) || known;
  }

  #apply(change: Change): void {
    const {tree, member, at, event, input, heartbeat, edits, after, cosmetic, class: changeClass} = change;
    const asksForWork = member.role !== 'child' && (event === 'added' || isContent(changeClass));
    if (heartbeat) {
      if ((member.pulse?.beats ?? 0) > 1) for (const {path} of edits) this.heartbeats.add(`${after.kind} ${path}`);
    } else if (input) {
      tree.noteInput(at);
      if (asksForWork) [tree.askedAt, tree.unansweredAt] = [at, this.#holdsItsAnswer(change) ? undefined : at];
    } else if (member.role === 'input' && statusWritersOf(after).some(isTool)) {
      // The simulated node starts an input Pod whether or not any controller is running.
      tree.disturbedAt = at;
    } else {
      tree.noteOutput(at, cosmetic === undefined);
      if (followsTheAsk(change)) tree.unansweredAt = undefined;
    }
    if (asksForWork && input) tree.pendingSince = undefined;
    this.#trackPending(tree, member, at);
  }

  /** The list after a gap shows many changes as one, so a new spec may come with the status that was written for it. */
  #holdsItsAnswer({tree, member, since, before, after}: Change): boolean {
    if (member !== tree.target || since === undefined) return false;
    const {generation} = after.metadata;
    if (!before && generation === 1) return this.statusOf(member).state !== 'silent';
    return generation !== before?.metadata.generation && observedGeneration(after) === generation;
  }

  /** A watch's `--with` object bears on every tree that could read it. */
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
    tree.pendingSince = isPending(this.statusOf(member)) ? (tree.pendingSince ?? at) : undefined;
  }

  #learnControllers(tree: Tree, {object, role}: Member, isNew: boolean): void {
    const writers = role === 'target' ? statusWritersOf(object) : role === 'child' && isNew ? [creatorOf(object)] : [];
    for (const writer of writers)
      if (writer !== undefined && !isKubectl(writer) && !isTool(writer)) tree.controllers.add(writer);
  }
}

/** Kinds catch up in any order, so a child's late change may be older than the spec that it seems to answer. */
function followsTheAsk({tree, member, since}: Change): boolean {
  return since === undefined || member === tree.target || (tree.askedAt ?? 0) <= since;
}

export function isInput({tree, member, edits, writer, class: changeClass}: Change): boolean {
  if (writer === TOOL) return true;
  if (member.role === 'child' || changeClass === 'status') return false;
  if (writer !== undefined && (tree.trial !== undefined || tree.controllers.has(writer))) return false;
  return edits.some(({segments}) => !LIFECYCLE.has(segments[1]) && !isFrameworkKey(String(segments[2])));
}

export function canRead(tree: Tree, namespace: string | undefined): boolean {
  const own = tree.target?.object.metadata.namespace;
  return tree.target !== undefined && (own === undefined || namespace === undefined || own === namespace);
}
