import {RUN_LABEL} from '../../../cleanup/run-labels.js';
import type {Role} from '../../../model/entry.js';
import {nameOf, uidOf, type Json, type KubeObject} from '../../../model/object.js';
import {withValue} from '../../../model/path.js';
import {KEY_PREFIX} from '../../../model/tool.js';
import {showList} from '../../../model/words.js';
import {hasCode} from '../../../kube/api-error.js';
import {pathOf, type Cluster, type RequestOptions, type ResourceType} from '../../../kube/cluster.js';
import {systemClock, type Clock} from '../../../process/clock.js';
import type {Manifest, Subject} from '../subject/subject.js';
import {mergePatch, type Spec} from '../values/spec.js';
import type {CopyNaming} from '../reach/copy-naming.js';
import {NamespaceDefaults} from './namespace-defaults.js';
import {NameTaken} from './name-taken.js';
import {Skipped} from './skipped.js';

export interface Live extends Manifest {
  role: Role;
}

/** A new namespace gets its default ServiceAccount a moment later, and admits no Pod until then. */
const ACCOUNT_TRIES = 50;
const ACCOUNT_RETRY_MS = 100;

/** One trial's copies of the target and its inputs, and all that the controller makes of them. */
export class Copy {
  /** By UID. `TrialRecorder` keeps it up to date, after the trial too, for the clean-up. */
  readonly live = new Map<string, Live>();
  /** Every type that has been among them. */
  readonly types = new Set<ResourceType>();
  readonly created = new Set<Manifest>();
  spec?: Spec;
  hasNamespace = false;
  /** It has asked the server to create its target. */
  hasSentTarget = false;
  /** The UID of the last target that it created. */
  targetUid?: string;
  /** The tool's writes that the watch has yet to show, and the versions that it has shown. */
  readonly #unseen = new Set<string>();
  readonly #seen = new Set<string>();
  #touches = 0;

  constructor(
    private readonly cluster: Cluster,
    readonly subject: Subject,
    readonly naming: CopyNaming,
    private readonly clock: Clock = systemClock,
    private readonly namespaceDefaults = new NamespaceDefaults(clock),
    /** Other people's objects to which the controller has given some copy as an owner, by UID. */
    readonly adopted = new Map<string, Manifest>(),
  ) {}

  get id(): string {
    return this.naming.token;
  }

  /** Inputs first. */
  get manifests(): Manifest[] {
    return [...this.subject.inputs, this.subject.target];
  }

  /** Until the watch has shown the tool's own last writes, the state that it shows is an old one. */
  get isCaughtUp(): boolean {
    return this.#unseen.size === 0;
  }

  roleOf(resource: string, name: string | undefined, namespace: string | undefined): Role {
    const manifest = this.manifests.find(
      (each) =>
        each.type.resource === resource &&
        this.naming.nameOf(each) === name &&
        (!each.type.namespaced || namespace === this.naming.namespace),
    );
    return manifest === undefined ? 'child' : manifest === this.subject.target ? 'target' : 'input';
  }

  saw(object: KubeObject): void {
    this.#unseen.delete(versionOf(object));
    this.#seen.add(versionOf(object));
  }

  /** A relist shows the latest state, whatever versions it skipped. */
  sawGap(): void {
    this.#unseen.clear();
  }

  async makeNamespace(): Promise<void> {
    const {layout, namespace, run} = this.naming;
    if (layout !== 'scratch' || this.hasNamespace) return;
    this.hasNamespace = true;
    const body = {metadata: {name: namespace, labels: {[RUN_LABEL]: run}}};
    await this.namespaceDefaults.createNamespace(namespace, () =>
      this.cluster.request('POST', '/api/v1/namespaces', {body}),
    );
  }

  /** Inputs that are there already, as when the target is made again, are brought up to the spec. */
  async create(spec: Spec): Promise<void> {
    await this.makeNamespace();
    for (const manifest of this.manifests) {
      if (this.spec && manifest !== this.subject.target)
        await this.#sendPatch(manifest, this.#patch(manifest, this.spec, spec));
      else if (manifest === this.subject.target || !this.created.has(manifest)) await this.#create(manifest, spec);
    }
    this.spec = spec;
  }

  update(spec: Spec): Promise<void> {
    return this.prepareUpdate(this.spec ?? spec, spec)();
  }

  /** Works the patches out, and gives what sends them. */
  prepareUpdate(from: Spec, to: Spec): () => Promise<void> {
    const patches = this.manifests.map((manifest) => [manifest, this.#patch(manifest, from, to)] as const);
    return async () => {
      for (const [manifest, body] of patches) await this.#sendPatch(manifest, body);
      this.spec = to;
    };
  }

  async createInputs(spec: Spec): Promise<void> {
    await this.makeNamespace();
    for (const input of this.subject.inputs) await this.#create(input, spec);
  }

  /** What the server would store for a create or, once there is a copy, for an update. It throws if the server would refuse. */
  dryRun(spec: Spec, manifest: Manifest): Promise<KubeObject> {
    const query = {dryRun: 'All', fieldValidation: 'Strict'};
    if (this.spec)
      return this.cluster.request('PATCH', this.pathOf(manifest), {
        body: this.#patch(manifest, this.spec, spec) ?? {},
        query,
      });
    return this.cluster.request('POST', pathOf(manifest.type, this.naming.namespace), {
      body: this.#placed(manifest, spec),
      query,
    });
  }

  async annotate(path: string): Promise<void> {
    const annotations = {[`${KEY_PREFIX}touched`]: String(++this.#touches)};
    await this.write('PATCH', path, {body: {metadata: {annotations, ...this.identityAt(path)}}});
  }

  pathOf(manifest: Manifest): string {
    return pathOf(manifest.type, this.naming.namespace, this.naming.nameOf(manifest));
  }

  /** A bare DELETE orphans the children of some kinds. Gives the object if a finalizer holds it, and else a Status. */
  async delete(path: string): Promise<KubeObject> {
    const adopted = [...this.adopted.values()].map(({object}) => nameOf(object));
    if (adopted.length > 0)
      throw new Skipped(`the controller has adopted ${showList(adopted)}, which a deletion would take too`);
    const body = {propagationPolicy: 'Background', preconditions: this.identityAt(path)};
    return this.cluster.request('DELETE', path, {body});
  }

  /** A singleton's name may have been taken by someone else since, so a write to it must say which object it means. */
  identityAt(path: string): {uid: string} | undefined {
    const {naming, subject, targetUid: uid} = this;
    return naming.isSole && uid !== undefined && path === this.pathOf(subject.target) ? {uid} : undefined;
  }

  async write(method: string, path: string, options: RequestOptions): Promise<KubeObject> {
    const stored = await this.cluster.request(method, path, options);
    if (!this.#seen.has(versionOf(stored))) this.#unseen.add(versionOf(stored));
    return stored;
  }

  #placed(manifest: Manifest, spec: Spec): KubeObject {
    return this.naming.place(manifest, spec.objectOf(manifest));
  }

  async #create(manifest: Manifest, spec: Spec): Promise<void> {
    const isTarget = manifest === this.subject.target;
    this.hasSentTarget ||= isTarget;
    for (let tries = 1; ; tries++) {
      try {
        const body = this.#placed(manifest, spec);
        const stored = await this.write('POST', pathOf(manifest.type, this.naming.namespace), {body});
        if (isTarget) this.targetUid = uidOf(stored);
        this.created.add(manifest);
        return;
      } catch (error) {
        if (isTarget && this.naming.isSole && hasCode(error, 409)) throw new NameTaken(manifest);
        if (tries === ACCOUNT_TRIES || !lacksAccount(error)) throw error;
        await this.clock.sleep(ACCOUNT_RETRY_MS);
      }
    }
  }

  async #sendPatch(manifest: Manifest, body: Json | undefined): Promise<void> {
    if (body === undefined) return;
    const path = this.pathOf(manifest);
    const uid = this.identityAt(path)?.uid;
    await this.write('PATCH', path, {body: uid === undefined ? body : withValue(body, ['metadata', 'uid'], uid)});
  }

  #patch(manifest: Manifest, from: Spec, to: Spec): Json | undefined {
    const [was, now] = [from, to].map((spec) => this.#placed(manifest, spec) as unknown as Json);
    return mergePatch(was, now);
  }
}

export function lacksAccount(error: unknown): boolean {
  return hasCode(error, 403) && /service ?account .*not found/i.test(error.message);
}

/** Whether the server or a webhook refuses what was sent, and would do so again. */
export function isRefusal(error: unknown): error is Error {
  // A webhook that panics denies the request with a 500.
  return hasCode(error, 400, 403, 422) || (hasCode(error, 500) && error.message.includes('denied the request'));
}

export function isWebhookDown(error: unknown): boolean {
  return hasCode(error, 500) && /webhook/.test(error.message);
}

function versionOf(object: KubeObject): string {
  return `${uidOf(object)} ${object.metadata.resourceVersion}`;
}
