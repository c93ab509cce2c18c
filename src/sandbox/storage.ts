import {EventEmitter, once} from 'node:events';
import {setTimeout as sleep} from 'node:timers/promises';
import {uidOf, type KubeObject} from '../model/object.js';
import {hasCode} from '../kube/api-error.js';
import {pathOf, type Cluster, type ResourceType} from '../kube/cluster.js';
import {follow} from '../kube/follow.js';
import {
  CLAIMS,
  CLASSES,
  classObject,
  classOf,
  DEFAULT_CLASS,
  IS_DEFAULT_CLASS,
  isProvisioned,
  VOLUME_PREFIX,
  volumeObject,
  VOLUMES,
  type Claim,
  type StorageClass,
  type Volume,
} from './storage-objects.js';
import {workQueue} from './work-queue.js';

/** Manifests come in any order, so a claim's class or volume may be just behind it. */
const CLASS_WAIT_MS = 250;

export interface Storage {
  /** Resolves once the claim is bound, or at once if it is missing or not one that the sandbox gives a volume. */
  untilBound(namespace: string | undefined, name: string): Promise<void>;
}

/**
 * Simulates a storage driver, until the signal aborts: it makes, grows and deletes a volume for each claim. Kubernetes'
 * own binder joins the two, if it runs.
 */
export async function startStorage(cluster: Cluster, hasBinder: boolean, signal: AbortSignal): Promise<Storage> {
  await cluster.request('POST', pathOf(CLASSES), {body: classObject(DEFAULT_CLASS, {[IS_DEFAULT_CLASS]: 'true'})});
  const driver = new StorageDriver(cluster, hasBinder, signal);
  await driver.start();
  return driver;
}

class StorageDriver implements Storage {
  readonly #classes = new Map<string, StorageClass>();
  /** By UID. */
  readonly #claims = new Map<string, Claim>();
  readonly #volumes = new Map<string, Volume>();
  /** The size of the volume made for each claim's UID, since the watch shows our own writes late. */
  readonly #sizes = new Map<string, string>();
  /** Emits a claim's UID when it changes. */
  readonly #changes = new EventEmitter().setMaxListeners(0);

  constructor(
    private readonly cluster: Cluster,
    private readonly hasBinder: boolean,
    private readonly signal: AbortSignal,
  ) {}

  async start(): Promise<void> {
    const syncClass = workQueue((name) => this.#syncClass(name), this.signal);
    const syncClaim = workQueue((uid) => this.#syncClaim(uid), this.signal);
    const nameOf = ({metadata}: KubeObject): string => metadata.name;
    await Promise.all([
      this.#follow(CLASSES, this.#classes, nameOf, syncClass),
      this.#follow(CLAIMS, this.#claims, uidOf, (uid) => {
        syncClaim(uid);
        this.#changes.emit(uid);
      }),
      this.#follow(VOLUMES, this.#volumes, nameOf, (name) => {
        if (name.startsWith(VOLUME_PREFIX)) syncClaim(name.slice(VOLUME_PREFIX.length));
      }),
    ]);
  }

  async untilBound(namespace: string | undefined, name: string): Promise<void> {
    // A claim is made just before its Pod, so the watch may not have shown it yet.
    const read = await this.cluster.request<Claim>('GET', pathOf(CLAIMS, namespace, name)).catch((error: unknown) => {
      if (!hasCode(error, 404)) throw error;
    });
    if (!read) return;
    const uid = uidOf(read);
    let claim: Claim | undefined = this.#claims.get(uid) ?? read;
    for (; claim && this.#awaitsVolume(claim); claim = this.#claims.get(uid)) {
      await once(this.#changes, uid, {signal: this.signal});
    }
  }

  #awaitsVolume(claim: Claim): boolean {
    const {metadata, spec, status} = claim;
    if (status?.phase !== 'Pending' || metadata.deletionTimestamp) return false;
    if (spec.volumeName) return spec.volumeName === VOLUME_PREFIX + uidOf(claim);
    return classOf(claim) !== '' && !this.#hasOwnVolumes(classOf(claim));
  }

  async #follow<Item extends KubeObject>(
    type: ResourceType,
    items: Map<string, Item>,
    keyOf: (object: KubeObject) => string,
    onChange: (key: string) => void,
  ): Promise<void> {
    await follow(this.cluster, type, {
      signal: this.signal,
      onEvent(event, object) {
        if (event === 'deleted') items.delete(keyOf(object));
        else items.set(keyOf(object), object as Item);
        onChange(keyOf(object));
      },
    });
  }

  /** Ours stops being the default when the user brings another: with two, older servers refuse every claim. */
  async #syncClass(name: string): Promise<void> {
    if (name === DEFAULT_CLASS || this.#classes.get(name)?.metadata.annotations?.[IS_DEFAULT_CLASS] !== 'true') return;
    const body = {metadata: {annotations: {[IS_DEFAULT_CLASS]: null}}};
    await this.#write('PATCH', pathOf(CLASSES, undefined, DEFAULT_CLASS), body);
  }

  async #syncClaim(uid: string): Promise<void> {
    const claim = this.#claims.get(uid);
    if (!claim) return this.#reclaim(uid);
    if (!claim.spec.volumeName) return this.#provision(claim);
    if (claim.spec.volumeName === VOLUME_PREFIX + uid) return this.#resize(claim);
  }

  async #provision(claim: Claim): Promise<void> {
    const uid = uidOf(claim);
    const className = classOf(claim);
    if (!this.#awaitsVolume(claim)) return;
    if (!this.#sizes.has(uid)) {
      if (!this.#classes.has(className)) await sleep(CLASS_WAIT_MS, undefined, {ref: false});
      if (this.#hasOwnVolumes(className)) return void this.#changes.emit(uid);
      await this.#write('POST', pathOf(VOLUMES), volumeObject(claim, await this.#ensureClass(className)));
      this.#sizes.set(uid, claim.spec.resources.requests.storage);
    }
    if (this.hasBinder) return;
    await this.#write('PATCH', pathOf(VOLUMES, undefined, VOLUME_PREFIX + uid, 'status'), {status: {phase: 'Bound'}});
    await this.#patchClaim(claim, {spec: {volumeName: VOLUME_PREFIX + uid}});
  }

  /** Whether the user supplies this class's volumes. */
  #hasOwnVolumes(className: string): boolean {
    return [...this.#volumes.values()].some((volume) => !isProvisioned(volume) && classOf(volume) === className);
  }

  /** Samples name the classes of their author's cluster, and the server lets a claim grow only if its class exists. */
  async #ensureClass(name: string): Promise<StorageClass> {
    const known = this.#classes.get(name);
    if (known) return known;
    await this.#write('POST', pathOf(CLASSES), classObject(name));
    return this.cluster.request('GET', pathOf(CLASSES, undefined, name));
  }

  async #resize(claim: Claim): Promise<void> {
    const uid = uidOf(claim);
    const {storage} = claim.spec.resources.requests;
    if (claim.status?.capacity?.storage === storage || (this.hasBinder && claim.status?.phase !== 'Bound')) return;
    if (this.#sizes.get(uid) !== storage) {
      await this.#write('PATCH', pathOf(VOLUMES, undefined, VOLUME_PREFIX + uid), {spec: {capacity: {storage}}});
      this.#sizes.set(uid, storage);
    }
    const status = {phase: 'Bound', accessModes: claim.spec.accessModes, capacity: {storage}};
    await this.#patchClaim(claim, {status}, 'status');
  }

  async #reclaim(uid: string): Promise<void> {
    this.#sizes.delete(uid);
    const volume = this.#volumes.get(VOLUME_PREFIX + uid);
    if (!volume || !isProvisioned(volume) || volume.metadata.deletionTimestamp) return;
    // A volume that was kept and handed to another claim is that claim's now.
    const isReused = [...this.#claims.values()].some(({spec}) => spec.volumeName === volume.metadata.name);
    if (isReused || volume.spec.persistentVolumeReclaimPolicy !== 'Delete') return;
    await this.#write('DELETE', pathOf(VOLUMES, undefined, volume.metadata.name));
  }

  async #patchClaim({metadata: {namespace, name, uid}}: Claim, patch: object, subresource?: string): Promise<void> {
    await this.#write('PATCH', pathOf(CLAIMS, namespace, name, subresource), {metadata: {uid}, ...patch});
  }

  /** If the object has come, gone or been replaced meanwhile, the watch will say so. */
  async #write(method: string, path: string, body?: unknown): Promise<void> {
    await this.cluster.request(method, path, {body}).catch((error: unknown) => {
      if (!hasCode(error, 404, 409)) throw error;
    });
  }
}
