import {uidOf, type KubeObject} from '../history/object.js';
import type {Address} from '../history/write.js';

/**
 * Whose an object is. A map: it is followed, or was. `foreign`: an unselected object of a target's kind, or one owned
 * outside the trees. `free`: nobody owns it.
 */
export type Affiliation = {tree?: string} | 'foreign' | 'free';

/** Deleted objects are remembered for the writes and children that trail them; only so many, to bound memory. */
const MOST_DELETED = 10_000;

interface Holder {
  uid: string;
  affiliation: Affiliation;
  deleted?: boolean;
}

/** Finds objects the way requests name them: by resource, namespace and name. */
export class Affiliations {
  /** Those that have held a followed object. */
  readonly namespaces = new Set<string>();
  readonly #byName = new Map<string, Map<string, Holder>>();
  readonly #deleted = new Map<string, {key: string; resource: string; tree?: string}>();

  /** An object that was once followed stays so here, until another takes its name. */
  set(resource: string, object: KubeObject, affiliation: Affiliation): void {
    const [key, uid] = [keyOf(object.metadata), uidOf(object)];
    const {namespace} = object.metadata;
    if (typeof affiliation === 'object' && namespace !== undefined) this.namespaces.add(namespace);
    const holders = this.#byName.get(key) ?? new Map<string, Holder>();
    const old = holders.get(resource);
    if (old?.uid === uid && typeof old.affiliation === 'object' && typeof affiliation === 'string') return;
    this.#byName.set(key, holders.set(resource, {uid, affiliation}));
  }

  bury(resource: string, object: KubeObject, tree: string | undefined): void {
    const [key, uid] = [keyOf(object.metadata), uidOf(object)];
    const holder = this.#byName.get(key)?.get(resource);
    if (holder?.uid === uid) holder.deleted = true;
    this.#deleted.set(uid, {key, resource, tree});
    for (const [oldest, grave] of this.#deleted) {
      if (this.#deleted.size <= MOST_DELETED) break;
      this.#deleted.delete(oldest);
      const holders = this.#byName.get(grave.key);
      if (holders?.get(grave.resource)?.uid === oldest) holders.delete(grave.resource);
      if (holders?.size === 0) this.#byName.delete(grave.key);
    }
  }

  treeOfDeleted(uid: string): string | undefined {
    return this.#deleted.get(uid)?.tree;
  }

  of(address: Address): Affiliation | undefined {
    const holder = this.#byName.get(keyOf(address))?.get(address.resource);
    return holder?.deleted && holder.affiliation === 'free' ? undefined : holder?.affiliation;
  }

  /** The affiliation of the object, of any kind, whose name is the longest that `name` equals or extends with `-`. */
  ofNamesake(namespace: string | undefined, name: string): {tree: string} | 'foreign' | undefined {
    for (let end = name.length; end > 0; end = name.lastIndexOf('-', end - 1)) {
      const holders = [...(this.#byName.get(keyOf({namespace, name: name.slice(0, end)}))?.values() ?? [])];
      for (const {affiliation} of holders) {
        if (typeof affiliation === 'object' && affiliation.tree !== undefined) return {tree: affiliation.tree};
      }
      if (holders.some(({affiliation}) => affiliation === 'foreign')) return 'foreign';
    }
    return undefined;
  }
}

function keyOf({namespace = '', name = ''}: {namespace?: string; name?: string}): string {
  return `${namespace}/${name}`;
}
