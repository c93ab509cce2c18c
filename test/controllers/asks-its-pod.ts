import {execFile} from 'node:child_process';
import {promisify} from 'node:util';
import type {Widget} from '../../src/demo/resources.js';
import {referenceTo} from '../../src/demo/runtime/ownership.js';
import {serve} from '../../src/demo/runtime/serve.js';
import {Uncached} from './uncached.js';

/** Runs a Pod for each Widget, and goes on only once a command in it has said that the application is up. */
class AsksItsPod extends Uncached {
  protected override async sync(widget: Widget) {
    const {namespace = '', name} = widget.metadata;
    if (widget.status?.observedGeneration !== undefined) return super.sync(widget);
    const pods = `/api/v1/namespaces/${namespace}/pods`;
    const body = {
      metadata: {name, ownerReferences: [referenceTo(widget)]},
      spec: {containers: [{name: 'c', image: 'x'}]},
    };
    if (!(await this.read(`${pods}/${name}`))) await this.cluster.request('POST', pods, {body});
    if (!widget.status) return this.writeStatus(widget, {phase: 'Pending'});
    const {stdout} = await promisify(execFile)('kubectl', ['exec', '-n', namespace, name, '--', 'widgetctl', 'status']);
    if (stdout === 'up') return super.sync(widget);
    this.queue.addAfter(`${namespace}/${name}`, 1000);
  }
}

await serve(AsksItsPod);
