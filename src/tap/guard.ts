import {keyOf} from '../model/address.js';
import type {KubeObject, Metadata} from '../model/object.js';
import {NOISY_RESOURCES} from '../model/resource.js';
import {TOOL} from '../model/tool.js';
import type {Address} from '../model/write.js';
import {hasCode} from '../kube/api-error.js';
import type {Cluster} from '../kube/cluster.js';
import {METADATA_ONLY} from '../kube/list.js';
import {factsOfPayload} from './body.js';
import type {Confinement, Refusal} from './confinement.js';
import {takesLease} from './leases.js';
import {LEADER_ANNOTATION} from './old-lock.js';
import {objectPathOf, type SentWrite} from './pending-write.js';
import {LEASES, type Route} from './route.js';
import type {Denial} from './send-status.js';
import type {Reply} from './write-log.js';

/** Allows a write. `onReply` must be called before the controller gets the reply. */
export interface Permit {
  onReply?(reply: Reply): void;
}

/** `unreadable`: the user may not read the object, so there is no proof that it belongs to the run. */
type Found = Metadata | 'absent' | 'unreadable';

const ONE_OBJECT_METADATA = METADATA_ONLY.replace('MetadataList', 'Metadata');
const ACTS_ON_POD = new Set(['exec', 'attach', 'portforward']);
/**
 * Kinds that affect existing objects. Creating one in the user's namespace, or cluster-wide, would affect the user's
 * objects.
 */
const AFFECTS_OTHER_OBJECTS =
  /^(?:resourcequotas|limitranges)$|^(?:networkpolicies|poddisruptionbudgets|horizontalpodautoscalers|apiservices)\.|\.admissionregistration\.k8s\.io$/;

/** Decides which of a controller's requests may reach the server, and which objects it may see. */
export class Guard {
  /** The objects that the controller has created, or is creating now, and the leader locks that it has taken. */
  readonly #created = new Set<string>();
  readonly #creating = new Set<string>();
  readonly #createdUids = new Set<string>();

  constructor(
    private readonly cluster: Cluster,
    private readonly confinement: Confinement,
  ) {}

  /** Whether the reply to this list or watch must be filtered with `isVisible`. */
  filters(route: Route | undefined, method: string | undefined): route is Route {
    if (!route || method !== 'GET' || !this.confinement.hidden.has(route.resource)) return false;
    return (route.verb === 'watch' || route.name === undefined) && !this.confinement.namesRun(route.namespace ?? '');
  }

  isVisible(resource: string, metadata: Metadata): boolean {
    const isShown = this.#owns(resource, metadata) || this.confinement.mayRead(resource, metadata.name);
    if (!isShown) this.confinement.onHidden(metadata.uid ?? metadata.name);
    return isShown;
  }

  /** Checks a read, a dry run, or a connection such as exec. */
  async checkOther(route: Route | undefined, method: string, url: string): Promise<Denial | undefined> {
    if (!route || route.verb === 'watch' || this.#isKnown(route)) return undefined;
    const {resource, name, subresource = ''} = route;
    // The server takes a delete's options from its body if it has one, and then ignores a dry run in the URL.
    const acts = method === 'DELETE' || ACTS_ON_POD.has(subresource) || (subresource === 'proxy' && method !== 'GET');
    const action = method === 'DELETE' ? 'delete' : subresource;
    if (name === undefined) return acts ? this.#refuse(route, action) : undefined;
    if (!acts && !this.confinement.hidden.has(resource)) return undefined;
    const found = await this.#find(objectPathOf({route, url}, name));
    if (found === 'absent' || (found !== 'unreadable' && this.#owns(resource, found))) return undefined;
    if (acts) return this.#refuse(route, action, found);
    if (found === 'unreadable' || this.isVisible(resource, found)) return undefined;
    this.#refuse(route, 'get', found);
    return {code: 404, reason: 'NotFound', message: `${resource} "${name}" not found`};
  }

  async checkWrite(sent: SentWrite): Promise<Denial | Permit> {
    const {route} = sent;
    const {resource, verb, subresource} = route;
    const isEvent = NOISY_RESOURCES.has(resource) && resource !== LEASES;
    if (this.#isKnown(route) || (isEvent && !verb.startsWith('delete'))) return {};
    const action = subresource === undefined ? verb : `${verb}/${subresource}`;
    const body = sent.body.toString();
    if (verb === 'deletecollection') return (await this.#ownsAll(sent)) ? {} : this.#refuse(route, action);

    const facts = factsOfPayload(sent);
    const address = {resource, namespace: route.namespace, name: route.name ?? facts.name};
    if (this.#isKnown(address)) return {};
    const isCreate = route.name === undefined;
    const found = address.name === undefined ? 'absent' : await this.#find(objectPathOf(sent, address.name));
    if (found === 'absent' || (found === 'unreadable' && isCreate)) {
      const isForRun = facts.owners?.some((uid) => this.#hasUid(uid)) || this.confinement.namesRun(body);
      if (isForRun || resource === LEASES) return this.#permitCreation(address, found === 'absent', false);
      // Deleting an object that doesn't exist is harmless.
      const mayCreateUnlinked = !facts.owners && (verb === 'delete' || !AFFECTS_OTHER_OBJECTS.test(resource));
      if (mayCreateUnlinked) return this.#permitCreation(address, found === 'absent', true);
      const named = {...address, name: address.name ?? facts.generateName};
      return this.#refuse(named, action, facts.owners && 'absent', body);
    }
    if (found !== 'unreadable' && this.#owns(resource, found)) return {};
    if (!isCreate && (await this.#takesLock(sent, found))) {
      return {onReply: ({code}) => void (code < 300 && this.#created.add(keyOf(address)))};
    }
    const denial = this.#refuse(address, action, found, body);
    // Answer as the server would, since a controller that only ensures that an object exists accepts AlreadyExists.
    return isCreate
      ? {code: 409, reason: 'AlreadyExists', message: `${resource} "${address.name}" already exists`}
      : denial;
  }

  /** A watch can show the new object before the reply arrives, so an unused name counts as the run's straight away. */
  #permitCreation(address: Address, isFree: boolean, isUnlinked: boolean): Permit {
    if (isFree) this.#creating.add(keyOf(address));
    return {
      onReply: (reply) => {
        this.#creating.delete(keyOf(address));
        if (reply.code !== 201) return;
        const {name = address.name, uid} = factsOfPayload(reply);
        this.#created.add(keyOf({...address, name}));
        if (isUnlinked) this.confinement.onUnlinkedCreate({...address, name});
        if (uid !== undefined) this.#createdUids.add(uid);
      },
    };
  }

  #isKnown(address: Address): boolean {
    const {namespace = '', name} = address;
    if (this.confinement.namesRun(`${namespace}/${name ?? ''}`)) return true;
    return name !== undefined && (this.#created.has(keyOf(address)) || this.#creating.has(keyOf(address)));
  }

  #owns(resource: string, metadata: Metadata): boolean {
    const {namespace, name, ownerReferences = []} = metadata;
    return (
      this.#isKnown({resource, namespace, name}) ||
      ownerReferences.some(({uid}) => this.#createdUids.has(uid)) ||
      this.confinement.owns(metadata)
    );
  }

  #hasUid(uid: string): boolean {
    return this.#createdUids.has(uid) || this.confinement.hasUid(uid);
  }

  async #ownsAll({route, url}: SentWrite): Promise<boolean> {
    const {pathname, searchParams} = new URL(url, 'https://tap');
    const query = Object.fromEntries([...searchParams].filter(([key]) => key.endsWith('Selector')));
    try {
      const options = {query, accept: METADATA_ONLY};
      const {items} = await this.cluster.request<{items?: KubeObject[]}>('GET', pathname, options);
      return (items ?? []).every(({metadata}) => this.#owns(route.resource, metadata));
    } catch (error) {
      if (hasCode(error, 403, 404)) return error.code === 404;
      throw error;
    }
  }

  async #takesLock(sent: SentWrite, found: Found): Promise<boolean> {
    if (sent.route.verb === 'delete' || typeof found === 'string') return false;
    if (sent.route.resource === LEASES) return takesLease(this.cluster, sent, objectPathOf(sent, found.name));
    return found.annotations?.[LEADER_ANNOTATION] !== undefined && sent.body.includes(LEADER_ANNOTATION);
  }

  async #find(path: string): Promise<Found> {
    try {
      return (await this.cluster.request('GET', path, {accept: ONE_OBJECT_METADATA})).metadata;
    } catch (error) {
      if (hasCode(error, 403, 404, 405)) return error.code === 404 ? 'absent' : 'unreadable';
      throw error;
    }
  }

  #refuse({resource, namespace, name}: Address, action: string, found?: Found, body = ''): Denial {
    const owners = found === 'absent' ? undefined : typeof found === 'object' ? (found.ownerReferences ?? []) : [];
    const refusal: Refusal = {resource, namespace, name, action, body, owners};
    this.confinement.onRefusal(refusal);
    const what = name === undefined ? resource : `${resource} "${name}"`;
    const message = `${what} is forbidden: ${TOOL} lets the controller change only this run's objects. To allow it, pass --unconfined`;
    return {code: 403, reason: 'Forbidden', message};
  }
}

export function isDenial(answer: Denial | Permit): answer is Denial {
  return 'code' in answer;
}
