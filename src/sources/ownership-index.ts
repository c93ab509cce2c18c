import {uidOf, type KubeObject} from '../model/object.js';
import type {Address} from '../model/write.js';

/**
 * Who an object belongs to. A map: it is or was followed. `foreign`: it is an unselected object of a target's kind, or
 * is owned outside the trees. `unowned`: it has no owner.
 */
export type Ownership = {tree?: string} | 'foreign' | 'unowned';

/** Deleted objects are remembered, since writes and children can arrive after the deletion. This bounds the memory. */
const MAX_DELETED = 2000;

interface Holder {
  uid: string;
  ownership: Ownership;
  deleted?: boolean;
}

/** Looks up who an object belongs to by resource, namespace and name, which is all that a request gives. */
export class OwnershipIndex {
  /** The namespaces that have contained a followed object. */
  readonly namespaces = new Set<string>();
  readonly #byName = new Map<string, Map<string, Holder>>();
  readonly #deleted = new Map<string, {key: string; resource: string; tree?: string}>();

  /** An object that was once followed stays in its tree, until another object takes its name. */
  set(resource: string, object: KubeObject, ownership: Ownership): void {
    const [key, uid] = [keyOf(object.metadata), uidOf(object)];
    const {namespace} = object.metadata;
    if (typeof ownership === 'object' && namespace !== undefined) this.namespaces.add(namespace);
    const holders = this.#byName.get(key) ?? new Map<string, Holder>();
    const old = holders.get(resource);
    if (old?.uid === uid && typeof old.ownership === 'object' && typeof ownership === 'string') return;
    this.#byName.set(key, holders.set(resource, {uid, ownership}));
  }

  markDeleted(resource: string, object: KubeObject, tree: string | undefined): void {
    const [key, uid] = [keyOf(object.metadata), uidOf(object)];
    const holder = this.#byName.get(key)?.get(resource);
    if (holder?.uid === uid) holder.deleted = true;
    this.#deleted.set(uid, {key, resource, tree});
    for (const [oldest, deleted] of this.#deleted) {
      if (this.#deleted.size <= MAX_DELETED) break;
      this.#deleted.delete(oldest);
      const holders = this.#byName.get(deleted.key);
      if (holders?.get(deleted.resource)?.uid === oldest) holders.delete(deleted.resource);
      if (holders?.size === 0) this.#byName.delete(deleted.key);
    }
  }

  treeOfDeleted(uid: string): string | undefined {
    return this.#deleted.get(uid)?.tree;
  }

  of(address: Address): Ownership | undefined {
    const holder = this.#byName.get(keyOf(address))?.get(address.resource);
    return holder?.deleted && holder.ownership === 'unowned' ? undefined : holder?.ownership;
  }

  /**
   * The ownership of the object, of any kind, with the longest name that equals `name` or is a prefix of it before a
   * `-`.
   */
  byNamePrefix(namespace: string | undefined, name: string): {tree: string} | 'foreign' | undefined {
    for (let end = name.length; end > 0; end = name.lastIndexOf('-', end - 1)) {
      const prefix = name.slice(0, end);
      const followed = this.followedByName(namespace, prefix);
      if (followed) return followed;
      if (this.#holders(namespace, prefix).some(({ownership}) => ownership === 'foreign')) return 'foreign';
    }
    return undefined;
  }

  /** The tree of a followed object of any kind with this name. */
  followedByName(namespace: string | undefined, name: string): {tree: string} | undefined {
    for (const {ownership} of this.#holders(namespace, name)) {
      if (typeof ownership === 'object' && ownership.tree !== undefined) return {tree: ownership.tree};
    }
    return undefined;
  }

  #holders(namespace: string | undefined, name: string): Holder[] {
    return [...(this.#byName.get(keyOf({namespace, name}))?.values() ?? [])];
  }
}

function keyOf({namespace = '', name = ''}: {namespace?: string; name?: string}): string {
  return `${namespace}/${name}`;
}
