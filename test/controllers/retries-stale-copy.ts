import {setTimeout as sleep} from 'node:timers/promises';
import {widgetType, type Widget, type WidgetStatus} from '../../src/demo/resources.js';
import {log} from '../../src/demo/runtime/log.js';
import {serve} from '../../src/demo/runtime/serve.js';
import {WidgetController} from '../../src/demo/widget-controller.js';
import {pathOf} from '../../src/kube/cluster.js';
import {messageOf} from '../../src/model/user-error.js';

/** Outdates its own copy of the Widget with a label, then sends that copy 30 times before it reads a new one. */
class RetriesStaleCopy extends WidgetController {
  protected override async writeStatus(widget: Widget, status: WidgetStatus) {
    const {namespace = '', name} = widget.metadata;
    const path = pathOf(widgetType, namespace, name);
    await this.cluster.request('PATCH', path, {body: {metadata: {labels: {managed: 'yes'}}}});
    for (let attempt = 0; attempt < 30; attempt++) {
      try {
        return await super.writeStatus(widget, status);
      } catch (error) {
        log('error', 'Could not update the status', {namespace, name, error: messageOf(error)});
        await sleep(10);
      }
    }
    await super.writeStatus(await this.cluster.request<Widget>('GET', path), status);
    // Or the next reconcile could start from a cache that lacks this status.
    await sleep(this.reloadMs);
  }
}

await serve(RetriesStaleCopy);
