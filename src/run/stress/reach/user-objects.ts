import type {KubeObject} from '../../../model/object.js';
import {addressesIn, takesTraffic} from './addresses.js';
import {selectorsIn, type Selector} from './selectors.js';

/**
 * What the cluster held before the run. Only kinds that select others, or have addresses, come with more than metadata.
 */
interface Listed {
  objects: KubeObject[];
  /** The kinds that the user may not list. */
  unlisted: ReadonlySet<string>;
  /** The namespace in which copies live beside the user's objects, if they do. */
  sharedNamespace?: string;
}

/** Every namespace has these, so they don't show that it is in use. */
const IN_EVERY_NAMESPACE = new Set(['ConfigMap kube-root-ca.crt', 'ServiceAccount default']);

/** The objects that a run must leave alone. */
export class UserObjects {
  readonly sharedNamespace?: string;
  readonly namespaces: KubeObject[];
  /**
   * The selectors in the shared namespace. NetworkPolicies are left out: they limit a copy's traffic, and come to no
   * harm.
   */
  readonly selectors: Array<{owner: KubeObject; selector: Selector}>;
  /** The object that answers at each host or IP address. */
  readonly addresses: ReadonlyMap<string, KubeObject>;
  readonly #clusterWide: KubeObject[];
  readonly #shared: KubeObject[];

  constructor(private readonly listed: Listed) {
    const {objects, sharedNamespace} = listed;
    this.sharedNamespace = sharedNamespace;
    this.#clusterWide = objects.filter(({metadata}) => metadata.namespace === undefined);
    this.#shared = objects.filter(
      ({kind, metadata: {namespace, name}}) =>
        namespace !== undefined && namespace === sharedNamespace && !IN_EVERY_NAMESPACE.has(`${kind} ${name}`),
    );
    this.namespaces = this.#clusterWide.filter(({kind}) => kind === 'Namespace');
    this.selectors = this.#shared
      .filter(({kind}) => kind !== 'NetworkPolicy')
      .flatMap((owner) => selectorsIn(owner).map((selector) => ({owner, selector})));
    const answering = objects.filter(takesTraffic);
    this.addresses = new Map(answering.flatMap((each) => addressesIn(each).map(({value}) => [value, each] as const)));
  }

  /** The user's objects in the copy's namespace, or for a cluster-scoped copy, in any. */
  beside({metadata: {namespace}}: KubeObject): KubeObject[] {
    if (namespace === undefined) return this.listed.objects.filter(({metadata}) => metadata.namespace !== undefined);
    return namespace === this.sharedNamespace ? this.#shared : [];
  }

  /** The user's objects that the copy can name without giving a namespace. */
  seenFrom(copy: KubeObject): KubeObject[] {
    return [...this.beside(copy), ...this.#clusterWide];
  }

  /**
   * Whether the user may not list this kind. With `copy`, true only if the copy shares its scope with the user's
   * objects.
   */
  cannotList(kind: string, copy?: KubeObject): boolean {
    const namespace = copy?.metadata.namespace;
    return this.listed.unlisted.has(kind) && (namespace === undefined || namespace === this.sharedNamespace);
  }

  mayHaveAccount(namespace: unknown, name: unknown): boolean {
    const isAccount = ({kind, metadata}: KubeObject): boolean =>
      kind === 'ServiceAccount' && metadata.namespace === namespace && metadata.name === name;
    return this.listed.objects.some(isAccount);
  }
}
