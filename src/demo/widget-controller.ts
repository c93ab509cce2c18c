import {createHash} from 'node:crypto';
import {setTimeout as sleep} from 'node:timers/promises';
import {isDeepStrictEqual} from 'node:util';
import {nameOf} from '../model/object.js';
import {pathOf, type Cluster} from '../kube/cluster.js';
import {configMapType, secretType, widgetType} from './resources.js';
import type {Condition, ConfigMap, Secret, Widget, WidgetStatus} from './resources.js';
import {Controller} from './runtime/controller.js';
import {Informer, keyOf, type Change} from './runtime/informer.js';
import {controllerOf, referenceTo} from './runtime/ownership.js';

/**
 * Keeps a ConfigMap `<name>-config` in step with each Widget. Events only say which Widget to look at; every reconcile
 * works from the latest cached state. Each decision is a method, so that a variant overrides only what differs.
 */
export class WidgetController extends Controller {
  protected readonly widgets: Informer<Widget>;
  protected readonly children: Informer<ConfigMap>;
  protected readonly secrets: Informer<Secret>;
  /** Stands in for the slow part of a real reconcile, such as waiting for a service to load its new configuration. */
  protected readonly reloadMs: number = 300;

  constructor(protected readonly cluster: Cluster) {
    super();
    this.widgets = new Informer(cluster, widgetType);
    this.children = new Informer(cluster, configMapType);
    this.secrets = new Informer(cluster, secretType);
  }

  protected async watch(signal: AbortSignal): Promise<void> {
    await Promise.all([
      this.widgets.start(signal, (change) => this.onWidget(change)),
      this.children.start(signal, (change) => this.onChild(change)),
      this.secrets.start(signal, (change) => this.onSecret(change)),
    ]);
  }

  protected onWidget({key}: Change<Widget>): void {
    this.enqueue(key);
  }

  protected onChild({before, after}: Change<ConfigMap>): void {
    for (const child of [before, after]) {
      const owner = controllerOf(child);
      if (owner?.kind === widgetType.kind) this.enqueue(keyOf(child?.metadata.namespace, owner.name));
    }
  }

  protected onSecret({before, after}: Change<Secret>): void {
    const secret = (after ?? before)?.metadata;
    if (!secret) return;
    for (const {metadata, spec} of this.widgets.list(secret.namespace)) {
      if (spec.secretName === secret.name) this.enqueue(keyOf(metadata.namespace, metadata.name));
    }
  }

  protected enqueue(key: string): void {
    this.queue.add(key);
  }

  protected async reconcile(key: string): Promise<void> {
    const widget = this.widgets.get(key);
    // The garbage collector removes the child of a deleted Widget.
    if (widget && !widget.metadata.deletionTimestamp) await this.sync(widget);
  }

  protected async sync(widget: Widget): Promise<void> {
    const secret = this.secretOf(widget);
    if (await this.syncChild(widget, this.desiredChild(widget, secret))) await sleep(this.reloadMs);
    const status = this.desiredStatus(widget, secret);
    if (!isDeepStrictEqual(widget.status, status)) await this.writeStatus(widget, status);
  }

  protected secretOf({metadata, spec}: Widget): Secret | undefined {
    return spec.secretName === undefined ? undefined : this.secrets.get(keyOf(metadata.namespace, spec.secretName));
  }

  protected desiredChild(widget: Widget, secret: Secret | undefined): ConfigMap {
    const {name, namespace} = widget.metadata;
    return {
      apiVersion: configMapType.apiVersion,
      kind: configMapType.kind,
      metadata: {name: `${name}-config`, namespace, ownerReferences: [referenceTo(widget)]},
      data: this.desiredData(widget, secret),
    };
  }

  protected desiredData({spec}: Widget, secret: Secret | undefined): Record<string, string> {
    const data: Record<string, string> = {size: String(spec.size), color: spec.color};
    if (spec.note !== undefined) data.note = spec.note;
    if (spec.settings) data.settings = sortedJson(spec.settings);
    // The checksum covers only the data, so that a new label on the Secret changes nothing here.
    if (secret) data.secretChecksum = checksum(secret.data ?? {});
    return data;
  }

  /** Creates or updates the child. Returns whether it had to write. */
  protected async syncChild(widget: Widget, desired: ConfigMap): Promise<boolean> {
    const current = this.findChild(widget, desired);
    if (current && this.isUpToDate(current, desired)) return false;
    await (current ? this.updateChild(current, desired) : this.createChild(desired));
    return true;
  }

  protected findChild(_widget: Widget, {metadata}: ConfigMap): ConfigMap | undefined {
    const child = this.children.get(keyOf(metadata.namespace, metadata.name));
    const owner = controllerOf(child);
    // A child with no owner, or left by an earlier Widget of this name, is adopted.
    if (child && owner && owner.kind !== widgetType.kind) {
      throw new Error(`${nameOf(child)} belongs to ${owner.kind} ${owner.name}`);
    }
    return child;
  }

  protected isUpToDate(current: ConfigMap, desired: ConfigMap): boolean {
    return isDeepStrictEqual(current.data, desired.data) && controllerOf(current)?.uid === controllerOf(desired)?.uid;
  }

  protected async createChild(body: ConfigMap): Promise<void> {
    await this.cluster.request('POST', pathOf(configMapType, body.metadata.namespace), {body});
  }

  /** Carries the cached resourceVersion, so a write based on a stale read is refused and then retried. */
  protected async updateChild(current: ConfigMap, desired: ConfigMap): Promise<void> {
    const {namespace, name} = current.metadata;
    const metadata = {...current.metadata, ownerReferences: desired.metadata.ownerReferences};
    const body = {...current, metadata, data: desired.data};
    await this.cluster.request('PUT', pathOf(configMapType, namespace, name), {body});
  }

  protected desiredStatus(widget: Widget, secret: Secret | undefined): WidgetStatus {
    const {secretName} = widget.spec;
    const ready: Pick<Condition, 'status' | 'reason' | 'message'> =
      secretName === undefined || secret
        ? {status: 'True', reason: 'Configured', message: 'The configuration is up to date'}
        : {status: 'False', reason: 'SecretMissing', message: `Secret ${secretName} does not exist`};
    const was = widget.status?.conditions?.find(({type}) => type === 'Ready');
    const lastTransitionTime = was?.status === ready.status ? was.lastTransitionTime : nowInSeconds();
    return {
      observedGeneration: widget.metadata.generation,
      conditions: [{type: 'Ready', ...ready, lastTransitionTime}],
    };
  }

  protected async writeStatus(widget: Widget, status: WidgetStatus): Promise<void> {
    await this.cluster.request('PUT', this.statusPath(widget), {body: {...widget, status}});
  }

  protected statusPath({metadata}: Widget): string {
    return pathOf(widgetType, metadata.namespace, metadata.name, 'status');
  }
}

function sortedJson(map: Record<string, string>): string {
  return JSON.stringify(map, Object.keys(map).sort());
}

function checksum(map: Record<string, string>): string {
  return createHash('sha256').update(sortedJson(map)).digest('hex');
}

function nowInSeconds(): string {
  return new Date().toISOString().replace(/\.\d+Z$/, 'Z');
}
