import {whyInUse} from '../../../cleanup/in-use.js';
import {lookUp, pathTo, type Item} from '../../../cleanup/inventory.js';
import {createdAt, creatorOf, LEASE_ANNOTATION, trialIn} from '../../../cleanup/run-labels.js';
import {Remover} from '../../../cleanup/remover.js';
import {needs, type RunLease, type RunLeases} from '../../../cleanup/run-lease.js';
import type {History} from '../../../model/history.js';
import {nameOf} from '../../../model/object.js';
import type {Progress} from '../../../model/progress.js';
import type {Write} from '../../../model/write.js';
import type {Cluster} from '../../../kube/cluster.js';
import {messageOf} from '../../../model/user-error.js';
import {install} from './install.js';
import {RunLock} from './run-lock.js';
import {isCrd} from '../../../kube/crd.js';
import type {Manifest, Subject} from '../subject/subject.js';

const LEASE_LOST = "The run's Lease was removed, so `kubectl reconcile cleanup` may have deleted its objects too.";
const RUNS_INTERFERE = 'Two runs that each start a controller interfere with one another.';

/**
 * Installs and removes the cluster-scoped objects that concurrent runs share, coordinating with them through Leases.
 */
export class SharedObjects {
  /** What was not removed, and why. */
  readonly leftovers: string[] = [];
  /** The IDs of the runs that installed the leftovers. */
  readonly installers = new Set<string>();
  readonly #lock: RunLock;
  readonly #remover: Remover;
  readonly #shared: Manifest[];
  /** The UIDs of what this run installed. */
  readonly #installed = new Set<string | undefined>();
  /** What the controller created for itself, such as a default configuration, in the manifests' CRDs and namespaces. */
  readonly #madeByController = new Set<string>();

  constructor(
    private readonly cluster: Cluster,
    private readonly run: string,
    subjects: Subject[],
    /** Whether the run starts or stops the controller. */
    private readonly drives: boolean,
  ) {
    this.#shared = [...new Map(subjects.flatMap(({shared}) => shared).map((each) => [pathTo(each), each])).values()];
    const crds = this.#shared.filter(({object}) => isCrd(object)).map(({object}) => object.metadata.name);
    const kinds = [...new Set([...subjects.map(({target}) => target.type.resource), ...crds])];
    this.#lock = new RunLock(cluster, run, {kinds, drives, uses: this.#shared.map(pathTo)});
    this.#remover = new Remover(cluster);
  }

  get forced(): ReadonlySet<string> {
    return this.#remover.forced;
  }

  /** Waits until no other run is in the way, and installs what is missing. `halt` is called if the Lease is removed. */
  async begin(
    {history, progress}: {history: History; progress: Progress},
    signal: AbortSignal,
    halt: () => void,
  ): Promise<void> {
    await this.#lock.acquire(() => {
      history.append({type: 'limit', message: LEASE_LOST, inconclusive: true});
      halt();
    });
    const namespace = this.#lock.lease?.metadata.namespace;
    if (namespace === undefined && this.drives) {
      const message = `Could not check for other runs on this cluster, as no Lease could be held in namespace ${this.cluster.namespace}. ${RUNS_INTERFERE}`;
      history.append({type: 'limit', message});
    } else if (this.drives && (await this.#lock.others()).reach !== 'all') {
      const message = `Could not check for runs in other namespaces, as Leases can't be listed cluster-wide. ${RUNS_INTERFERE}`;
      history.append({type: 'limit', message});
    }
    await this.#lock.awaitTurn(signal, (other) => progress.update(waitingFor(other)));
    const manifests = this.#shared.map((each) => (namespace === undefined ? each : withLease(each, namespace)));
    await install(this.cluster, manifests, this.run, ({object}) => this.#installed.add(object.metadata.uid), signal);
  }

  takeWrite({source, code, resource, namespace, name, owners = []}: Write): void {
    if (source !== 'tap' || code !== 201 || owners.length > 0) return;
    const isInSharedObject = this.#shared.some(({object}) => [resource, namespace].includes(object.metadata.name));
    if (isInSharedObject) this.#madeByController.add(`${resource}/${namespace}/${name}`);
  }

  /** Removes what runs installed, unless it is still needed. Call it once the copies are gone. It never rejects. */
  async release(graceMs: number): Promise<void> {
    if (this.#shared.length === 0) return;
    await this.#attempt('What it installed', async () => {
      await this.#lock.beginLeaving();
      const others = await this.#lock.others();
      for (const manifest of this.#shared.toReversed()) {
        await this.#attempt(nameOf(manifest.object), () => this.#release(manifest, others, graceMs));
      }
    });
  }

  /** Call it last, once the controller has stopped. It never rejects. */
  async end(): Promise<void> {
    await this.#attempt('Its Lease', () => this.#lock.release());
  }

  async #release(manifest: Manifest, others: RunLeases, graceMs: number): Promise<void> {
    const object = await lookUp(this.cluster, manifest).catch((error: unknown) => {
      // A user who may not even read it can't have installed it.
      if (this.#installed.size > 0) throw error;
    });
    if (!object) return;
    const item = {type: manifest.type, object};
    if (!this.#mayRemove(item, others)) return;
    const isNeededByOthers = others.leases.some((lease) => needs(lease, item));
    if (isNeededByOthers) return;
    const reason = await whyInUse(this.cluster, item, (each) => this.#isDisposable(each));
    if (reason === undefined) return this.#remover.remove(item, Date.now() + graceMs);
    this.leftovers.push(`${nameOf(object)}: ${reason}`);
    this.installers.add(creatorOf(object) ?? this.run);
  }

  /**
   * Whether this run, or one that overlapped with it, installed the object. What an earlier run left counts as the
   * user's.
   */
  #mayRemove(item: Item, others: RunLeases): boolean {
    const {object} = item;
    const creator = creatorOf(object);
    if (creator === this.run || this.#installed.has(object.metadata.uid)) return true;
    const canSeeItsLease = others.covers(object.metadata.annotations?.[LEASE_ANNOTATION]);
    return creator !== undefined && canSeeItsLease && createdAt(object) >= this.#lock.neededSince(pathTo(item));
  }

  #isDisposable({type, object: {metadata}}: Item): boolean {
    const {namespace, name} = metadata;
    const isOfTrial = trialIn(`${namespace}/${name}`, this.run) !== undefined;
    return isOfTrial || this.#madeByController.has(`${type.resource}/${namespace}/${name}`);
  }

  async #attempt(what: string, step: () => Promise<void>): Promise<void> {
    await step().catch((error: unknown) => this.leftovers.push(`${what}: ${messageOf(error)}`));
  }
}

function withLease({type, object}: Manifest, namespace: string): Manifest {
  const annotations = {...object.metadata.annotations, [LEASE_ANNOTATION]: namespace};
  return {type, object: {...object, metadata: {...object.metadata, annotations}}};
}

function waitingFor({run, phase}: RunLease): string {
  const why =
    phase === 'leaving'
      ? 'it is cleaning up'
      : "a controller that one run starts or stops acts on the other's objects too";
  return `Waiting for run ${run} to end: ${why}`;
}
