import {createHash} from 'node:crypto';
import {configMapType, widgetType} from '../../src/demo/resources.js';
import {Controller} from '../../src/demo/runtime/controller.js';
import {Informer, keyOf} from '../../src/demo/runtime/informer.js';
import {referenceTo} from '../../src/demo/runtime/ownership.js';
import {hasCode} from '../../src/kube/api-error.js';
import {pathOf, type Cluster, type ResourceType} from '../../src/kube/cluster.js';
import {PODS} from '../../src/kube/core.js';

const typeOf = (apiVersion: string, kind: string): ResourceType => {
  const plural = `${kind.toLowerCase()}s`;
  return {...widgetType, apiVersion, kind, plural, resource: `${plural}.${apiVersion.split('/')[0]}`};
};
const SERVERS = typeOf('example.com/v1', 'Server');
export const DEPLOYMENTS = typeOf('apps/v1', 'Deployment');
export const STATEFUL_SETS = typeOf('apps/v1', 'StatefulSet');

export const hashOf = (data: object) => createHash('sha256').update(JSON.stringify(data)).digest('hex').slice(0, 8);

/** Runs each Server as a workload that mounts a ConfigMap, and rolls its Pods by a hash of the settings in that. */
export class Serving extends Controller {
  protected readonly workloadType: ResourceType = DEPLOYMENTS;

  constructor(protected readonly cluster: Cluster) {
    super();
  }

  protected async watch(signal: AbortSignal) {
    for (const type of [SERVERS, this.workloadType, configMapType, PODS]) {
      await new Informer(this.cluster, type).start(signal, ({before, after}) => {
        const {namespace, name, labels} = (after ?? before)!.metadata;
        const server = type === SERVERS ? name : labels?.server;
        if (server) this.queue.add(keyOf(namespace, server));
      });
    }
  }

  protected async reconcile(key: string) {
    const [namespace, name] = key.split('/');
    const server = await this.call('GET', pathOf(SERVERS, namespace, name));
    if (!server || server.metadata.deletionTimestamp) return;
    const {metadata, spec, status} = await this.sync(server);
    const isReady =
      status.observedGeneration === metadata.generation &&
      [status.replicas, status.readyReplicas, status.updatedReplicas].every((count) => count === spec.replicas);
    const wanted = {
      conditions: [{status: isReady ? 'True' : 'False', type: 'Ready'}],
      observedGeneration: server.metadata.generation,
    };
    if (JSON.stringify(wanted) !== JSON.stringify(server.status))
      await this.call('PATCH', pathOf(SERVERS, namespace, name, 'status'), {body: {status: wanted}});
  }

  /** Gives the workload. */
  protected async sync(server): Promise<any> {
    const {name} = server.metadata;
    // The number of members is only for Pods that start later.
    const data = {
      ...this.settings(server),
      ...(server.spec.reloadBy !== 'name' && {members: `${server.spec.replicas}`}),
    };
    await this.apply(server, configMapType, this.configName(server), {data});
    return this.apply(server, this.workloadType, name, {
      spec: {
        ...(this.workloadType === STATEFUL_SETS && {serviceName: name}),
        replicas: server.spec.replicas,
        selector: {matchLabels: {server: name}},
        template: this.template(server),
      },
    });
  }

  protected settings({spec}) {
    return {'server.conf': `log-level ${spec.logLevel}\n`};
  }

  protected configName(server): string {
    return `${server.metadata.name}-config`;
  }

  protected podAnnotations(server): Record<string, string> {
    return {settings: hashOf(this.settings(server))};
  }

  protected async podsOf({metadata: {namespace, name}}): Promise<any[]> {
    const {items} = await this.call('GET', pathOf(PODS, namespace), {query: {labelSelector: `server=${name}`}});
    return items.filter(({metadata}) => !metadata.deletionTimestamp);
  }

  protected async remove(type: ResourceType, {metadata: {namespace, name, uid}}) {
    await this.call('DELETE', pathOf(type, namespace, name), {body: {preconditions: {uid}}});
  }

  /** Undefined if the object is not there. */
  protected call(...request: Parameters<Cluster['request']>): Promise<any> {
    return this.cluster.request(...request).catch((error: unknown) => {
      if (!hasCode(error, 404)) throw error;
    });
  }

  private template(server) {
    const {image, pod = {}} = server.spec;
    const container = {
      name: 'server',
      image: `${image.repository}:${image.tag}`,
      resources: pod.resources,
      volumeMounts: [{name: 'config', mountPath: '/etc/server'}],
    };
    return {
      metadata: {labels: {server: server.metadata.name}, annotations: this.podAnnotations(server)},
      spec: {
        nodeSelector: pod.nodeSelector,
        containers: [container],
        volumes: [{name: 'config', configMap: {name: this.configName(server)}}],
      },
    };
  }

  private apply(server, type: ResourceType, name: string, content: object) {
    const metadata = {name, labels: {server: server.metadata.name}, ownerReferences: [referenceTo(server)]};
    return this.cluster.request('PATCH', pathOf(type, server.metadata.namespace, name), {
      contentType: 'application/apply-patch+yaml',
      query: {fieldManager: 'widget-controller', force: 'true'},
      body: {apiVersion: type.apiVersion, kind: type.kind, metadata, ...content},
    });
  }
}
