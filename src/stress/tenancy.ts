import {whyInUse} from '../cleanup/in-use.js';
import {lookUp, pathTo, type Item} from '../cleanup/inventory.js';
import {createdAt, creatorOf, LEASE_ANNOTATION, trialIn} from '../cleanup/marks.js';
import {Remover} from '../cleanup/remover.js';
import {needs, type RunLease, type RunLeases} from '../cleanup/run-lease.js';
import {nameOf} from '../history/object.js';
import type {Write} from '../history/write.js';
import type {Cluster} from '../kube/cluster.js';
import type {Session} from '../report/session.js';
import {messageOf} from '../user-error.js';
import {install} from './install.js';
import {Presence} from './presence.js';
import {isCrd} from './subject/definitions.js';
import type {Manifest, Subject} from './subject/subject.js';

const LOST = "The run's Lease was removed, so `kubectl reconcile cleanup` may have taken its objects too.";

/** A run's stay on a cluster that others use too: its turn, and the cluster-scoped objects that runs share. */
export class Tenancy {
  /** What was not removed, and why. */
  readonly leftovers: string[] = [];
  /** The runs that installed what stays. */
  readonly installers = new Set<string>();
  readonly #presence: Presence;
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
    this.#presence = new Presence(cluster, run, {kinds, drives, uses: this.#shared.map(pathTo)});
    this.#remover = new Remover(cluster);
  }

  get forced(): ReadonlySet<string> {
    return this.#remover.forced;
  }

  /** Waits for its turn, and installs what is missing. `halt` is for a run that can no longer be trusted. */
  async begin({history, progress}: Session, signal: AbortSignal, halt: () => void): Promise<void> {
    await this.#presence.announce(() => {
      history.append({type: 'limit', message: LOST, inconclusive: true});
      halt();
    });
    const namespace = this.#presence.lease?.metadata.namespace;
    if (namespace === undefined && this.drives) {
      const message = `Another run on this cluster would have gone unnoticed, as no Lease could be held in namespace ${this.cluster.namespace}. Two runs with a controller each disturb one another.`;
      history.append({type: 'limit', message});
    } else if (this.drives && (await this.#presence.others()).reach !== 'all') {
      const message = `A run from another namespace would have gone unnoticed, as Leases can't be listed in all. Two runs with a controller each disturb one another.`;
      history.append({type: 'limit', message});
    }
    await this.#presence.awaitTurn(signal, (other) => progress.update(waitingFor(other)));
    const manifests = this.#shared.map((each) => (namespace === undefined ? each : withLease(each, namespace)));
    await install(this.cluster, manifests, this.run, ({object}) => this.#installed.add(object.metadata.uid), signal);
  }

  takeWrite({source, code, resource, namespace, name, owners = []}: Write): void {
    if (source !== 'tap' || code !== 201 || owners.length > 0) return;
    const isHeldHere = this.#shared.some(({object}) => [resource, namespace].includes(object.metadata.name));
    if (isHeldHere) this.#madeByController.add(`${resource}/${namespace}/${name}`);
  }

  /** Removes what runs installed, unless it is still needed. Call it once the copies are gone. It never rejects. */
  async release(graceMs: number): Promise<void> {
    if (this.#shared.length === 0) return;
    await this.#attempt('What it installed', async () => {
      await this.#presence.beginLeaving();
      const others = await this.#presence.others();
      for (const manifest of this.#shared.toReversed()) {
        await this.#attempt(nameOf(manifest.object), () => this.#release(manifest, others, graceMs));
      }
    });
  }

  /** Call it last, once the controller has stopped. It never rejects. */
  async end(): Promise<void> {
    await this.#attempt('Its Lease', () => this.#presence.withdraw());
  }

  async #release(manifest: Manifest, others: RunLeases, graceMs: number): Promise<void> {
    const object = await lookUp(this.cluster, manifest).catch((error: unknown) => {
      // A user who may not even read it can't have installed it.
      if (this.#installed.size > 0) throw error;
    });
    if (!object) return;
    const item = {type: manifest.type, object};
    if (!this.#isOurs(item, others)) return;
    const isHandedOver = others.leases.some((lease) => needs(lease, item));
    if (isHandedOver) return;
    const reason = await whyInUse(this.cluster, item, (each) => this.#isDisposable(each));
    if (reason === undefined) return this.#remover.remove(item, Date.now() + graceMs);
    this.leftovers.push(`${nameOf(object)}: ${reason}`);
    this.installers.add(creatorOf(object) ?? this.run);
  }

  /** What an earlier run left is not: it was there before, like anything of the user's. */
  #isOurs(item: Item, others: RunLeases): boolean {
    const {object} = item;
    const creator = creatorOf(object);
    if (creator === this.run || this.#installed.has(object.metadata.uid)) return true;
    const isInSight = others.covers(object.metadata.annotations?.[LEASE_ANNOTATION]);
    return creator !== undefined && isInSight && createdAt(object) >= this.#presence.neededSince(pathTo(item));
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
