import {RUN_LABEL} from '../../../cleanup/run-labels.js';
import {uidOf, type KubeObject} from '../../../model/object.js';
import type {Write} from '../../../model/write.js';
import type {Copy} from './copy.js';

type Request = Pick<Write, 'resource' | 'name' | 'generateName' | 'namespace' | 'owners'> & {
  verb?: string;
  code?: number;
};

/** Tells which trial an object or a write belongs to. */
export class Attribution {
  readonly #byToken = new Map<string, Copy>();
  readonly #byUid = new Map<string, Copy>();
  /** The copies of singletons that have not been removed. */
  readonly #sole = new Set<Copy>();
  readonly #token: RegExp;

  constructor(
    private readonly run: string,
    /** It holds nothing of the user's, so a mere likeness of names can show whose an object is. */
    private readonly isSandbox = false,
  ) {
    this.#token = new RegExp(`${run}[a-z\\d]{3}`);
  }

  add(copy: Copy): void {
    this.#byToken.set(copy.id, copy);
    if (copy.naming.isSole) this.#sole.add(copy);
  }

  /** Call it once the copy has been removed. A singleton's name no longer stands for it. */
  release(copy: Copy): void {
    this.#sole.delete(copy);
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
      this.#byTokenIn(Object.values(labels).join()) ??
      this.#ofSingleton(object);
    if (copy) this.#byUid.set(uidOf(object), copy);
    return copy;
  }

  ofWrite(request: Request): Copy | undefined {
    const {resource, name, generateName, namespace, owners = []} = request;
    return (
      this.#find(name ?? generateName, namespace, owners) ??
      this.copies.find(({live}) =>
        [...live.values()].some(({type, object: {metadata}}) => {
          return type.resource === resource && metadata.name === name && metadata.namespace === namespace;
        }),
      ) ??
      this.#ofSingletonWrite(request)
    );
  }

  hasUid(uid: string): boolean {
    return this.#ofUid(uid) !== undefined;
  }

  /** The trial whose namespace or names a text mentions. */
  ofText(text: string): Copy | undefined {
    return this.#byTokenIn(text);
  }

  /** The trial that a line of the controller's output is about. */
  ofLine(line: string): Copy | undefined {
    return this.ofText(line) ?? this.#singletonNamedIn([line]);
  }

  /** The trials that have an object of this name, in whatever namespace. */
  holdersOfName({resource, name}: Write): Copy[] {
    return this.copies.filter(({live}) =>
      [...live.values()].some(({type, object}) => type.resource === resource && object.metadata.name === name),
    );
  }

  #find(name: string | undefined, namespace: string | undefined, owners: string[]): Copy | undefined {
    const owner = owners.map((uid) => this.#ofUid(uid)).find((copy) => copy !== undefined);
    return this.#byTokenIn(namespace) ?? owner ?? this.#byTokenIn(name);
  }

  /** The controller can answer a new singleton before the watch has shown it, and its name has no token to go by. */
  #ofUid(uid: string): Copy | undefined {
    const known = this.#byUid.get(uid);
    if (known) return known;
    const singleton = this.#singleton;
    return singleton?.targetUid === uid ? singleton : undefined;
  }

  /** The copy that has a singleton's name now. */
  get #singleton(): Copy | undefined {
    return [...this.#sole].findLast(({hasSentTarget}) => hasSentTarget);
  }

  #ofSingleton({kind, metadata: {name, labels = {}, ownerReferences = []}}: KubeObject): Copy | undefined {
    const singleton = this.#singleton;
    const target = singleton?.subject.target.object;
    if (kind === target?.kind && name === target.metadata.name)
      return labels[RUN_LABEL] === this.run ? singleton : undefined;
    const mayBeChild = this.isSandbox && ownerReferences.length === 0;
    return mayBeChild ? this.#singletonNamedIn([name, ...Object.values(labels)]) : undefined;
  }

  #ofSingletonWrite({resource, name, namespace, owners = [], verb, code}: Request): Copy | undefined {
    const singleton = this.#singleton;
    if (singleton?.roleOf(resource, name, namespace) === 'target') return singleton;
    // What was there before the trial, such as a leader lock, may have a like name too.
    const mayBeChild = this.isSandbox && owners.length === 0 && (verb === 'create' || code === 201);
    return mayBeChild ? this.#singletonNamedIn([name ?? '']) : undefined;
  }

  /** As a word of its own: `cluster` is in `cluster-config`, and not in `clusterroles`. */
  #singletonNamedIn(texts: string[]): Copy | undefined {
    const singleton = this.#singleton;
    if (!singleton) return undefined;
    const wordsOf = (text: string): string => ` ${text.split(/[^a-z\d]+/i).join(' ')} `;
    const name = wordsOf(singleton.subject.target.object.metadata.name);
    return texts.some((text) => wordsOf(text).includes(name)) ? singleton : undefined;
  }

  #byTokenIn(text: string | undefined): Copy | undefined {
    return this.#byToken.get(this.#token.exec(text ?? '')?.[0] ?? '');
  }
}
