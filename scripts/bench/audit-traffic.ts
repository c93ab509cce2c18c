// The requests that the built-in controllers make over the life of a namespace and its Deployments.

/** Gives numbers from 0 up to 1. */
export type Random = () => number;

export interface Target {
  /** `pods` or `deployments.apps`. */
  resource: string;
  namespace?: string;
  /** A create with `generateName` has none. */
  name?: string;
  uid?: string;
  version?: number;
}

export interface Request {
  client: string;
  verb: string;
  target: Target;
  subresource?: string;
  code: number;
  /** The resourceVersion that an update sent. */
  sent?: number;
  /** What a 409 was fought over. */
  contended?: Target;
}

/** A number is a pause, in milliseconds. */
export type Traffic = Generator<Request | number, void>;

const SUFFIX = 'bcdfghjklmnpqrstvwxz2456789';
const DEPLOYMENTS = 3;
/** How many kinds the namespace controller empties. */
const KINDS = 31;

export function uuid(random: Random): string {
  const hex = () => (2 ** 32 + Math.floor(random() * 2 ** 32)).toString(16).slice(1);
  const [a, b, c, d] = [hex(), hex(), hex(), hex()];
  return `${a}-${b.slice(0, 4)}-4${b.slice(5)}-a${c.slice(1, 4)}-${c.slice(4)}${d}`;
}

export class Simulation {
  #version = 1000;

  constructor(private readonly random: Random) {}

  *leader(client: string, everyMs: number): Traffic {
    const lease = this.#object('leases.coordination.k8s.io', 'kube-system', client);
    for (;;) yield* [this.#update(client, lease), everyMs];
  }

  /** Makes a namespace, uses it, and starts again under a new name. One in three has a quota, and is deleted. */
  *team(): Traffic {
    for (;;) {
      yield this.random() * 5000;
      const name = `shop-${this.#suffix(6)}`;
      const namespace = this.#object('namespaces', name, name);
      const quota = this.random() < 1 / 3 ? this.#object('resourcequotas', name, 'pods') : undefined;
      yield this.#create('admin', namespace);
      yield this.#create('service-account-controller', this.#object('serviceaccounts', name, 'default'));
      yield this.#create('root-ca-cert-publisher', this.#object('configmaps', name, 'kube-root-ca.crt'));
      if (quota) yield this.#create('admin', quota);
      for (let count = 0; count < DEPLOYMENTS; count++) yield* this.#deployment(name, `web${count}`, quota);
      if (!quota) continue;
      yield {client: 'admin', verb: 'delete', target: namespace, code: 200};
      for (let kind = 0; kind < KINDS; kind++) {
        const target = {resource: kind % 2 ? 'configmaps' : 'controllerrevisions.apps', namespace: name};
        for (const verb of ['deletecollection', 'list'])
          yield {client: 'namespace-controller', verb, target, code: 200};
      }
      yield this.#update('namespace-controller', namespace, 'finalize');
    }
  }

  /** Created with three Pods, rolled out, scaled to five, and deleted. */
  *#deployment(namespace: string, name: string, quota: Target | undefined): Traffic {
    const deployment = this.#object('deployments.apps', namespace, name);
    const service = this.#object('services', namespace, name);
    const endpoints = this.#object('endpoints', namespace, name);
    const slice = this.#object('endpointslices.discovery.k8s.io', namespace, `${name}-${this.#suffix(5)}`);
    const set = () => this.#object('replicasets.apps', namespace, `${name}-${this.#suffix(10)}`);
    const [before, after] = [set(), set()];
    const app: App = {deployment, endpoints, slice, quota};
    const pods: Target[] = [];

    yield* [deployment, service].map((target) => this.#create('admin', target));
    yield this.#create('endpoint-controller', endpoints);
    yield this.#create('endpointslice-controller', {...slice, name: undefined});
    yield this.#create('deployment-controller', before);
    yield* this.#scale(app, before);
    for (let count = 0; count < 3; count++) yield* this.#startPod(app, before, pods);

    yield* [3000, this.#get('admin', deployment), this.#update('admin', deployment)];
    yield this.#create('deployment-controller', after);
    for (const pod of pods.splice(0)) {
      yield* this.#scale(app, after);
      yield* this.#startPod(app, after, pods);
      yield* this.#scale(app, before);
      yield* this.#stopPod('replicaset-controller', pod);
      yield this.#event('replicaset-controller', before);
      yield* this.#follow(app, before);
    }

    yield* [5000, this.#get('admin', deployment), this.#update('admin', deployment)];
    yield* this.#scale(app, after);
    for (let count = 0; count < 2; count++) yield* this.#startPod(app, after, pods);

    yield 3000;
    for (const target of [deployment, service]) yield {client: 'admin', verb: 'delete', target, code: 200};
    yield {client: 'endpoint-controller', verb: 'delete', target: endpoints, code: 404};
    for (const target of [before, after, slice]) {
      yield this.#get('generic-garbage-collector', target);
      yield {client: 'generic-garbage-collector', verb: 'delete', target, code: 200};
    }
    for (const pod of pods) {
      yield this.#get('generic-garbage-collector', pod);
      yield* this.#stopPod('generic-garbage-collector', pod);
    }
  }

  *#scale({deployment}: App, set: Target): Traffic {
    yield this.#update('deployment-controller', set);
    yield this.#event('deployment-controller', deployment);
    yield* this.#status('deployment-controller', deployment, 0.25);
    yield* this.#status('replicaset-controller', set, 0.14);
  }

  *#startPod(app: App, set: Target, pods: Target[]): Traffic {
    const pod = this.#object('pods', set.namespace, `${set.name}-${this.#suffix(5)}`);
    pods.push(pod);
    const create = this.#create('replicaset-controller', {resource: 'pods', namespace: pod.namespace});
    if (app.quota) {
      yield* this.#status('resourcequota-controller', app.quota, 0.2);
      if (this.random() < 0.05) yield {...create, code: 409, contended: app.quota};
      yield* this.#status('apiserver', app.quota, 0.12);
    }
    yield* [create, this.#event('replicaset-controller', set)];
    yield {client: 'kube-scheduler', verb: 'create', target: pod, subresource: 'binding', code: 201};
    yield {client: 'kubelet', verb: 'patch', target: pod, subresource: 'status', code: 200};
    yield* this.#follow(app, set);
  }

  *#stopPod(client: string, target: Target): Traffic {
    for (const each of [client, 'kubelet']) yield {client: each, verb: 'delete', target, code: 200};
  }

  /** What a change to a Pod sets off. */
  *#follow({deployment, endpoints, slice}: App, set: Target): Traffic {
    yield* this.#status('replicaset-controller', set, 0.14);
    yield* [this.#update('endpointslice-controller', slice), this.#update('endpoint-controller', endpoints)];
    yield* this.#status('deployment-controller', deployment, 0.25);
  }

  /** With the chance `stale`, the first try is made from a cache that lacks the last write. */
  *#status(client: string, target: Target, stale: number): Traffic {
    const sent = target.version;
    if (sent !== undefined && this.random() < stale) {
      yield {client, verb: 'update', target, subresource: 'status', code: 409, sent, contended: target};
      if (client === 'replicaset-controller') yield this.#get(client, target);
    }
    yield this.#update(client, target, 'status');
  }

  #update(client: string, target: Target, subresource?: string): Request {
    // `version` is the one that the last update sent, so it is out of date as soon as that is stored.
    target.version = ++this.#version;
    return {client, verb: 'update', target, subresource, code: 200, sent: target.version};
  }

  #event(client: string, about: Target): Request {
    return this.#create(client, this.#object('events', about.namespace, `${about.name}.${this.#suffix(16)}`));
  }

  #create(client: string, target: Target): Request {
    return {client, verb: 'create', target, code: 201};
  }

  #get(client: string, target: Target): Request {
    return {client, verb: 'get', target, code: 200};
  }

  #object(resource: string, namespace: string | undefined, name: string): Target {
    return {resource, namespace, name, uid: uuid(this.random)};
  }

  #suffix(length: number): string {
    return Array.from({length}, () => SUFFIX[Math.floor(this.random() * SUFFIX.length)]).join('');
  }
}

interface App {
  deployment: Target;
  endpoints: Target;
  slice: Target;
  quota?: Target;
}
