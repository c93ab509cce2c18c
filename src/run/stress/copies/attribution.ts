import {uidOf, type KubeObject} from '../../../model/object.js';
import type {Write} from '../../../model/write.js';
import type {Copy} from './copy.js';

/** Tells which trial an object or a write belongs to. */
export class Attribution {
  readonly #byToken = new Map<string, Copy>();
  readonly #byUid = new Map<string, Copy>();
  readonly #token: RegExp;

  constructor(run: string) {
    this.#token = new RegExp(`${run}[a-z\\d]{3}`);
  }

  add(copy: Copy): void {
    this.#byToken.set(copy.id, copy);
  }

  get copies(): Copy[] {
    return [...this.#byToken.values()];
  }

  ofObject(object: KubeObject): Copy | undefined {
    const {name, namespace, labels = {}, ownerReferences = []} = object.metadata;
    const copy =
      this.#byUid.get(uidOf(object)) ??
      this.#find(
        name,
        namespace,
        ownerReferences.map(({uid}) => uid),
      ) ??
      this.#byTokenIn(Object.values(labels).join());
    if (copy) this.#byUid.set(uidOf(object), copy);
    return copy;
  }

  ofWrite({
    resource,
    name,
    generateName,
    namespace,
    owners = [],
  }: Pick<Write, 'resource' | 'name' | 'generateName' | 'namespace' | 'owners'>): Copy | undefined {
    return (
      this.#find(name ?? generateName, namespace, owners) ??
      this.copies.find(({live}) =>
        [...live.values()].some(({type, object: {metadata}}) => {
          return type.resource === resource && metadata.name === name && metadata.namespace === namespace;
        }),
      )
    );
  }

  hasUid(uid: string): boolean {
    return this.#byUid.has(uid);
  }

  /** The trial whose namespace or names a text mentions. */
  ofText(text: string): Copy | undefined {
    return this.#byTokenIn(text);
  }

  /** The trials that have an object of this name, in whatever namespace. */
  holdersOfName({resource, name}: Write): Copy[] {
    return this.copies.filter(({live}) =>
      [...live.values()].some(({type, object}) => type.resource === resource && object.metadata.name === name),
    );
  }

  #find(name: string | undefined, namespace: string | undefined, owners: string[]): Copy | undefined {
    const owner = owners.map((uid) => this.#byUid.get(uid)).find((copy) => copy !== undefined);
    return this.#byTokenIn(namespace) ?? owner ?? this.#byTokenIn(name);
  }

  #byTokenIn(text: string | undefined): Copy | undefined {
    return this.#byToken.get(this.#token.exec(text ?? '')?.[0] ?? '');
  }
}
