import type {ObjectSeen, Role} from '../history/entry.js';
import {uidOf, type KubeObject} from '../history/object.js';
import {redact} from '../history/redact.js';
import {Affiliations} from './affiliations.js';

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
  /** Dropped for an object that only an event of its own could bring into a tree: most of a namespace. */
  object?: KubeObject;
  /** It is not new to the run, so coming into a tree must not look like being created. */
  old: boolean;
  place?: Place;
}

/**
 * Picks the targets, all that they own and the inputs out of the events of many watches. Those come in no order from
 * one kind to the next, so a child may be seen before its owner, or after its owner has gone.
 */
export class ObjectTree {
  readonly affiliations = new Affiliations();
  readonly #nodes = new Map<string, Node>();
  /** By the owner's UID, whether or not that owner has been seen. */
  readonly #dependants = new Map<string, Set<Node>>();
  #open = false;
  /** That of the event being taken. */
  #since?: number;

  constructor(
    private readonly selection: Selection,
    private readonly emit: (seen: ObjectSeen) => void,
  ) {}

  /** Until now events were only noted. Lists what is there, owners before children. */
  open(): void {
    this.#open = true;
    this.#since = undefined;
    const nodes = [...this.#nodes.values()];
    for (const node of nodes) node.old = true;
    for (const node of nodes) if (this.#placeOf(node)?.role === 'target') this.#settle(node);
    for (const node of nodes) this.#settle(node);
  }

  /** `since` is for an event that was heard of late. */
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
      this.affiliations.set(
        resource,
        object,
        owners.length > 0 || this.selection.isTargetKind(resource) ? 'foreign' : 'free',
      );
    }
    if (this.#open) {
      const before = node.place;
      if (!this.#settle(node) && before) this.#say('modified', node, before);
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
    if (node.place) this.#say('deleted', node, node.place);
    this.#nodes.delete(node.uid);
    this.#link(node, []);
    this.affiliations.bury(node.resource, object, node.place?.tree);
  }

  /** Moves a node, and then what it owns, to where it now belongs. Says whether it moved. */
  #settle(node: Node): boolean {
    const [was, now] = [node.place, this.#placeOf(node)];
    node.place = now;
    if (!node.object || (was?.role === now?.role && was?.tree === now?.tree)) return false;
    if (was) this.#say('released', node, was);
    if (now) {
      this.affiliations.set(node.resource, node.object, {tree: now.tree});
      this.#say(node.old ? 'listed' : 'added', node, now);
      node.old = true;
    }
    for (const dependant of this.#dependants.get(node.uid) ?? []) this.#settle(dependant);
    return true;
  }

  #placeOf({uid, resource, object, owners, place}: Node): Place | undefined {
    if (!object) return undefined;
    if (this.selection.isTarget(resource, object)) return {role: 'target', tree: uid};
    for (const via of owners) {
      // A child stays in the tree of an owner that was deleted: whether it goes too is part of the story.
      const tree = this.#nodes.has(via)
        ? this.#treeOfLiving(via, uid)
        : via === place?.via
          ? place.tree
          : this.treeOf(via);
      if (tree !== undefined) return {role: 'child', tree, via};
    }
    return this.selection.isInput(resource, object) ? {role: 'input'} : undefined;
  }

  /** Objects may own each other in a ring, which must not keep itself in a tree. */
  #treeOfLiving(owner: string, dependant: string): string | undefined {
    for (let at: string | undefined = owner; at !== undefined; at = this.#nodes.get(at)?.place?.via) {
      if (at === dependant) return undefined;
    }
    return this.treeOf(owner);
  }

  /** The tree that an object is in, or was in when it was deleted. */
  treeOf(uid: string): string | undefined {
    return this.#nodes.get(uid)?.place?.tree ?? this.affiliations.treeOfDeleted(uid);
  }

  #link(node: Node, owners: string[]): void {
    for (const owner of node.owners) {
      const siblings = this.#dependants.get(owner);
      siblings?.delete(node);
      if (siblings?.size === 0) this.#dependants.delete(owner);
    }
    node.owners = owners;
    for (const owner of owners) this.#dependants.set(owner, (this.#dependants.get(owner) ?? new Set<Node>()).add(node));
  }

  #say(event: ObjectSeen['event'], {resource, object}: Node, {role, tree}: Place): void {
    if (object) this.emit({type: 'object', event, resource, role, tree, object, since: this.#since});
  }
}
