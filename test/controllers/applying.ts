import {once} from 'node:events';
import type {IncomingMessage} from 'node:http';
import {text} from 'node:stream/consumers';
import {configMapType, type ConfigMap, type Widget, type WidgetStatus} from '../../src/demo/resources.js';
import {WidgetController} from '../../src/demo/widget-controller.js';
import {pathOf} from '../../src/kube/cluster.js';

/** Writes only by forced server-side apply, so it never sends a POST or a resourceVersion. */
export class Applying extends WidgetController {
  protected override async createChild(child: ConfigMap) {
    await this.applyChild(child);
  }

  protected override updateChild(_current: ConfigMap, desired: ConfigMap) {
    return this.createChild(desired);
  }

  /** Others' keys stay after an apply, so they are no reason for another. */
  protected override isUpToDate(current: ConfigMap, desired: ConfigMap) {
    const ours = Object.entries(current.data ?? {}).filter(([key]) => OWN_KEYS.includes(key));
    return super.isUpToDate({...current, data: Object.fromEntries(ours)}, desired);
  }

  protected override async writeStatus(widget: Widget, status: WidgetStatus) {
    const {apiVersion, kind, metadata} = widget;
    await this.apply(this.statusPath(widget), {apiVersion, kind, metadata: {name: metadata.name}, status});
  }

  protected applyChild(child: ConfigMap) {
    return this.apply(pathOf(configMapType, child.metadata.namespace, child.metadata.name), child);
  }

  private async apply(path: string, body: object) {
    const headers = {'content-type': 'application/apply-patch+yaml'};
    const request = await this.cluster.open('PATCH', `${path}?fieldManager=widgets&force=true`, headers);
    const [reply] = (await once(request.end(JSON.stringify(body)), 'response')) as [IncomingMessage];
    const answer = await text(reply);
    if (reply.statusCode! >= 300) throw new Error(answer);
    return {created: reply.statusCode === 201};
  }
}

const OWN_KEYS = ['size', 'color', 'note', 'settings', 'secretChecksum'];
