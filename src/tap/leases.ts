import type {KubeObject} from '../model/object.js';
import {OLD_LOCKS} from '../model/resource.js';
import {hasCode} from '../kube/api-error.js';
import type {Cluster} from '../kube/cluster.js';
import {mapOf, textOf} from '../kube/body-facts.js';
import {factsOfPayload, type Payload} from './body.js';
import type {LeaseFacts} from './facts.js';
import {LEADER_ANNOTATION, oldLockFactsOf, oldLockRelease} from './old-lock.js';
import {objectPathOf, type SentWrite} from './pending-write.js';
import {isProtobuf, leaseFactsOfProtobuf} from './protobuf.js';
import {LEASES} from './route.js';
import {requestAsTool} from './upstream.js';
import type {Reply} from './write-log.js';

const RELEASE_ATTEMPTS = 3;

/** Tracks the Leases and older leader locks that the controller holds, so that a restarted controller needn't wait for them to expire. */
export class Leases {
  readonly #cluster: Cluster;
  /** The holder that was written, by the Lease's path. */
  readonly #holders = new Map<string, string>();

  constructor(cluster: Cluster) {
    this.#cluster = cluster;
  }

  /** Call before a write to a Lease is forwarded, and call the result with its reply. */
  async begin(sent: SentWrite): Promise<((reply: Reply) => void) | undefined> {
    const {route, headers, body} = sent;
    const isOldLock = OLD_LOCKS.has(route.resource) && body.includes(LEADER_ANNOTATION);
    if ((route.resource !== LEASES && !isOldLock) || route.verb.startsWith('delete')) return undefined;
    if (route.verb === 'patch' && !body.includes('holderIdentity') && !body.includes('renewTime')) return undefined;
    const name = route.name ?? factsOfPayload(sent).name;
    if (name === undefined) return undefined;
    const path = objectPathOf(sent, name);

    // An update that only labels someone else's Lease also names a holder, so the first update is compared with the
    // stored Lease.
    const known = route.verb === 'create' || this.#holders.has(path);
    const before = known
      ? {}
      : await requestAsTool(this.#cluster, 'GET', path, {accept: headers.accept}).then(leaseFactsOf, () => undefined);
    return (reply) => {
      if (reply.code >= 300 || before === undefined) return;
      const {holder, renewed} = leaseFactsOf(reply);
      if (holder === undefined) this.#holders.delete(path);
      else if (holder !== before.holder || renewed !== before.renewed) this.#holders.set(path, holder);
    };
  }

  /** Never rejects: a Lease that can't be released only makes the next start slower. */
  async release(): Promise<void> {
    const held = [...this.#holders];
    this.#holders.clear();
    await Promise.allSettled(held.map(([path, holder]) => this.#release(path, holder)));
  }

  async #release(path: string, holder: string): Promise<void> {
    for (let attempt = 0; attempt < RELEASE_ATTEMPTS; attempt++) {
      const lock = await this.#cluster.request('GET', path);
      const body = lock.kind === 'Lease' ? leaseRelease(lock, holder) : oldLockRelease(lock, holder);
      if (!body) return;
      try {
        await this.#cluster.request('PATCH', path, {body});
        return;
      } catch (error) {
        if (!hasCode(error, 409)) throw error;
      }
    }
  }
}

/**
 * Whether the write acquires or renews the Lease. One that only changes metadata leaves the holder and time as they
 * were.
 */
export async function takesLease(cluster: Cluster, sent: SentWrite, path: string): Promise<boolean> {
  const {holder, renewed} = leaseFactsOf(sent);
  if (holder === undefined) return false;
  const accept = isProtobuf(sent.body) ? 'application/vnd.kubernetes.protobuf' : 'application/json';
  const before = leaseFactsOf(await requestAsTool(cluster, 'GET', path, {accept}));
  return holder !== before.holder || renewed !== before.renewed;
}

function leaseRelease({metadata: {resourceVersion}, spec}: KubeObject, holder: string): object | undefined {
  return mapOf(spec).holderIdentity === holder
    ? {metadata: {resourceVersion}, spec: {holderIdentity: null}}
    : undefined;
}

function leaseFactsOf({body}: Payload): LeaseFacts {
  if (body.includes(LEADER_ANNOTATION)) return oldLockFactsOf(body.toString());
  if (isProtobuf(body)) return leaseFactsOfProtobuf(body);
  try {
    const spec = mapOf(mapOf(JSON.parse(body.toString())).spec);
    return {holder: textOf(spec.holderIdentity), renewed: textOf(spec.renewTime)};
  } catch {
    return {};
  }
}
