import {isDeepStrictEqual} from 'node:util';
import type {Widget} from '../../src/demo/resources.js';
import {keyOf} from '../../src/demo/runtime/informer.js';
import {referenceTo} from '../../src/demo/runtime/ownership.js';
import {serve} from '../../src/demo/runtime/serve.js';
import type {KubeObject} from '../../src/model/object.js';
import {Uncached} from './uncached.js';

/** Compares the Service it wants with one that the server has filled in. They never match, so it updates and requeues. */
class DefaultsLoop extends Uncached {
  protected override async sync(widget: Widget) {
    await super.sync(widget);
    const {namespace, name} = widget.metadata;
    const services = `/api/v1/namespaces/${namespace}/services`;
    const spec = {clusterIP: 'None', ports: [{port: 80}]};
    const current = await this.read<KubeObject>(`${services}/${name}`);
    if (isDeepStrictEqual(current?.spec, spec)) return;
    const metadata = {name, ownerReferences: [referenceTo(widget)]};
    if (current) await this.cluster.request('PUT', `${services}/${name}`, {body: {...current, spec}});
    else await this.cluster.request('POST', services, {body: {metadata, spec}});
    this.queue.addAfter(keyOf(namespace, name), 100);
  }
}

await serve(DefaultsLoop);
