import {isDeepStrictEqual} from 'node:util';
import type {Widget} from '../../src/demo/resources.js';
import {referenceTo} from '../../src/demo/runtime/ownership.js';
import {pathOf, type ResourceType} from '../../src/kube/cluster.js';
import type {KubeObject} from '../../src/model/object.js';
import {Uncached} from './uncached.js';

const deploymentType: ResourceType = {
  resource: 'deployments.apps',
  plural: 'deployments',
  apiVersion: 'apps/v1',
  kind: 'Deployment',
  namespaced: true,
  verbs: [],
};

/** Also keeps a Deployment for each Widget. Its subclasses are versions of one operator. */
export class VersionedWorkload extends Uncached {
  protected readonly version: string = '1';

  protected podLabels(widget: Widget): Record<string, string> {
    return {app: widget.metadata.name};
  }

  protected override async sync(widget: Widget) {
    const {name, namespace} = widget.metadata;
    const path = pathOf(deploymentType, namespace, name);
    const current = await this.read<KubeObject & {spec: any}>(path);
    const labels = {version: this.version};
    const template = {
      metadata: {labels: this.podLabels(widget)},
      spec: {containers: [{name: 'app', image: 'example.invalid/app:1'}]},
    };
    const spec = {replicas: widget.spec.size, selector: {matchLabels: {app: name}}, template};
    const isUpToDate = isDeepStrictEqual(
      [current?.metadata.labels, current?.spec.replicas, current?.spec.template.metadata.labels],
      [labels, spec.replicas, template.metadata.labels],
    );
    const body = {metadata: {...current?.metadata, name, labels, ownerReferences: [referenceTo(widget)]}, spec};
    if (!current) await this.cluster.request('POST', pathOf(deploymentType, namespace), {body});
    else if (!isUpToDate) await this.cluster.request('PUT', path, {body});
    await super.sync(widget);
  }
}
