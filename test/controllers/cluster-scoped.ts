import {isDeepStrictEqual} from 'node:util';
import {Controller} from '../../src/demo/runtime/controller.js';
import {Informer, keyOf} from '../../src/demo/runtime/informer.js';
import {controllerOf, referenceTo} from '../../src/demo/runtime/ownership.js';
import {serve} from '../../src/demo/runtime/serve.js';
import type {KubeObject} from '../../src/model/object.js';
import {pathOf, type Cluster, type ResourceType} from '../../src/kube/cluster.js';

interface Reader extends KubeObject {
  spec: {resource: string};
  status?: {observedGeneration?: number};
}

function clusterType(group: string, kind: string, plural: string): ResourceType {
  return {resource: `${plural}.${group}`, plural, apiVersion: `${group}/v1`, kind, namespaced: false, verbs: []};
}

const readerType = clusterType('example.com', 'Reader', 'readers');
const roleType = clusterType('rbac.authorization.k8s.io', 'ClusterRole', 'clusterroles');

/** Keeps a ClusterRole `<name>-role` in step with each Reader. Neither has a namespace. */
class ClusterScoped extends Controller {
  private readonly readers: Informer<Reader>;
  private readonly roles: Informer<KubeObject>;

  constructor(private readonly cluster: Cluster) {
    super();
    this.readers = new Informer(cluster, readerType);
    this.roles = new Informer(cluster, roleType);
  }

  protected async watch(signal: AbortSignal) {
    await Promise.all([
      this.readers.start(signal, ({key}) => this.queue.add(key)),
      this.roles.start(signal, ({key}) => this.queue.add(key.replace(/-role$/, ''))),
    ]);
  }

  protected async reconcile(key: string) {
    const reader = this.readers.get(key);
    if (!reader || reader.metadata.deletionTimestamp) return;
    await this.syncRole(reader);
    const {name, generation} = reader.metadata;
    if (reader.status?.observedGeneration === generation) return;
    const body = {...reader, status: {observedGeneration: generation}};
    await this.cluster.request('PUT', pathOf(readerType, undefined, name, 'status'), {body});
  }

  private async syncRole(reader: Reader) {
    const name = `${reader.metadata.name}-role`;
    const rules = [{apiGroups: [''], resources: [reader.spec.resource], verbs: ['get', 'list']}];
    const current = this.roles.get(keyOf(undefined, name));
    if (isDeepStrictEqual(current?.rules, rules) && controllerOf(current)?.uid === reader.metadata.uid) return;
    const body = {metadata: {...current?.metadata, name, ownerReferences: [referenceTo(reader)]}, rules};
    await this.cluster.request(current ? 'PUT' : 'POST', pathOf(roleType, undefined, current && name), {body});
  }
}

await serve(ClusterScoped);
