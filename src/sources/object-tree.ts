import type {ObjectSeen, Role} from '../model/entry.js';
import {uidOf, type KubeObject} from '../model/object.js';
import {redact} from '../model/redact.js';
import {OwnershipIndex} from './ownership-index.js';

export type WatchEvent = Exclude<ObjectSeen['event'], 'released'>;

/** What the user asked for. */
export interface Selection {
  isTarget(resource: string, object: KubeObject): boolean;
  isInput(resource: string, object: KubeObject): boolean;
  isTargetKind(resource: string): boolean;
}

interface Place {
  role: Role;
  tree?: string;
  /** The owner that makes it a child. */
  via?: string;
}

interface Node {
  uid: string;
  resource: string;
  owners: string[];
  /**
   * Dropped to save memory if only an event on the object itself could bring it into a tree, as for most of a
   * namespace.
   */
  object?: KubeObject;
  /** The run has seen it before, so joining a tree must not look like a creation. */
  old: boolean;
  place?: Place;
}

/**
 * Picks the targets, their descendants and the inputs out of the events of many watches. Events are not ordered across
 * kinds, so a child may be seen before its owner, or after its owner was deleted.
 */
export class ObjectTree {
  readonly ownershipIndex = new OwnershipIndex();
  readonly #nodes = new Map<string, Node>();
  /** By the owner's UID, whether or not that owner has been seen. */
  readonly #dependents = new Map<string, Set<Node>>();
  #open = false;
  /** The `since` of the event being processed. */
  #since?: number;

  constructor(
    private readonly selection: Selection,
    private readonly emit: (seen: ObjectSeen) => void,
  ) {}

  /** Starts emitting. First lists the objects seen so far, owners before children. */
  open(): void {
    this.#open = true;
    this.#since = undefined;
    const nodes = [...this.#nodes.values()];
    for (const node of nodes) node.old = true;
    for (const node of nodes) if (this.#placeOf(node)?.role === 'target') this.#relocate(node);
    for (const node of nodes) this.#relocate(node);
  }

  /** `since` is set for an event that arrived late: the earliest that it may have happened. */
  take(resource: string, event: WatchEvent, raw: KubeObject, since?: number): void {
    this.#since = since;
    const uid = uidOf(raw);
    const object = redact(raw);
    const node = this.#nodes.get(uid) ?? {uid, resource, owners: [], old: event === 'listed'};
    node.object = object;
    if (event === 'deleted') return this.#remove(node, object);

    this.#nodes.set(uid, node);
    const owners = (object.metadata.ownerReferences ?? [])
      .toSorted((a, b) => Number(b.controller ?? false) - Number(a.controller ?? false))
      .map((owner) => owner.uid);
    this.#link(node, owners);
    if (!node.place) {
      this.ownershipIndex.set(
        resource,
        object,
        owners.length > 0 || this.selection.isTargetKind(resource) ? 'foreign' : 'unowned',
      );
    }
    if (this.#open) {
      const before = node.place;
      if (!this.#relocate(node) && before) this.#emitEvent('modified', node, before);
    }
    if (!node.place && owners.length === 0 && !this.#placeOf(node)) node.object = undefined;
  }

  /** The objects that the user named or selected, as they are now. */
  *selected(): Generator<{resource: string; object: KubeObject}> {
    for (const {resource, object} of this.#nodes.values()) {
      if (!object) continue;
      if (this.selection.isTarget(resource, object) || this.selection.isInput(resource, object))
        yield {resource, object};
    }
  }

  #remove(node: Node, object: KubeObject): void {
    if (node.place) this.#emitEvent('deleted', node, node.place);
    this.#nodes.delete(node.uid);
    this.#link(node, []);
    this.ownershipIndex.markDeleted(node.resource, object, node.place?.tree);
  }

  /** Moves a node, and then its dependents, to the tree where it now belongs. Returns whether it moved. */
  #relocate(node: Node): boolean {
    const [was, now] = [node.place, this.#placeOf(node)];
    node.place = now;
    if (!node.object || (was?.role === now?.role && was?.tree === now?.tree)) return false;
    if (was) this.#emitEvent('released', node, was);
    if (now) {
      this.ownershipIndex.set(node.resource, node.object, {tree: now.tree});
      this.#emitEvent(node.old ? 'listed' : 'added', node, now);
      node.old = true;
    }
    for (const dependent of this.#dependents.get(node.uid) ?? []) this.#relocate(dependent);
    return true;
  }

  #placeOf({uid, resource, object, owners, place}: Node): Place | undefined {
    if (!object) return undefined;
    if (this.selection.isTarget(resource, object)) return {role: 'target', tree: uid};
    for (const via of owners) {
      // A child stays in the tree of a deleted owner, since the judge checks whether it is deleted too.
      const tree = this.#nodes.has(via)
        ? this.#treeOfLiveOwner(via, uid)
        : via === place?.via
          ? place.tree
          : this.treeOf(via);
      if (tree !== undefined) return {role: 'child', tree, via};
    }
    return this.selection.isInput(resource, object) ? {role: 'input'} : undefined;
  }

  /** Owner references may form a cycle, which must not keep itself in a tree. */
  #treeOfLiveOwner(owner: string, dependent: string): string | undefined {
    for (let at: string | undefined = owner; at !== undefined; at = this.#nodes.get(at)?.place?.via) {
      if (at === dependent) return undefined;
    }
    return this.treeOf(owner);
  }

  /** The tree that an object is in, or was in when it was deleted. */
  treeOf(uid: string): string | undefined {
    return this.#nodes.get(uid)?.place?.tree ?? this.ownershipIndex.treeOfDeleted(uid);
  }

  #link(node: Node, owners: string[]): void {
    for (const owner of node.owners) {
      const siblings = this.#dependents.get(owner);
      siblings?.delete(node);
      if (siblings?.size === 0) this.#dependents.delete(owner);
    }
    node.owners = owners;
    for (const owner of owners) this.#dependents.set(owner, (this.#dependents.get(owner) ?? new Set<Node>()).add(node));
  }

  #emitEvent(event: ObjectSeen['event'], {resource, object}: Node, {role, tree}: Place): void {
    if (object) this.emit({type: 'object', event, resource, role, tree, object, since: this.#since});
  }
}
