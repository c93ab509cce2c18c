import {configMapType, type ConfigMap, type Widget} from '../../src/demo/resources.js';
import {serve} from '../../src/demo/runtime/serve.js';
import {pathOf} from '../../src/kube/cluster.js';
import {Uncached} from './uncached.js';

/** Writes a second child only straight after changing the first. If it dies in between, the first looks done. */
class SecondWriteSkipped extends Uncached {
  protected override async syncChild(widget: Widget, desired: ConfigMap) {
    if (!(await super.syncChild(widget, desired))) return false;
    const name = `${widget.metadata.name}-backup`;
    await this.cluster.request('PATCH', pathOf(configMapType, widget.metadata.namespace, name), {
      body: {...desired, metadata: {...desired.metadata, name}},
      contentType: 'application/apply-patch+yaml',
      query: {force: 'true'},
    });
    return true;
  }
}

await serve(SecondWriteSkipped);
