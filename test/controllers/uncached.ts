import {configMapType, widgetType, type ConfigMap, type Widget} from '../../src/demo/resources.js';
import {WidgetController} from '../../src/demo/widget-controller.js';
import {hasCode} from '../../src/kube/api-error.js';
import {pathOf} from '../../src/kube/cluster.js';

/** Reads the Widget and its child from the server, so it gets a 409 only when somebody else really wrote. */
export class Uncached extends WidgetController {
  protected override async reconcile(key: string) {
    const [namespace, name] = key.split('/');
    const widget = await this.read<Widget>(pathOf(widgetType, namespace, name));
    if (widget) await (widget.metadata.deletionTimestamp ? this.finalize(widget) : this.sync(widget));
  }

  protected finalize(_widget: Widget) {
    return Promise.resolve();
  }

  protected override async syncChild(widget: Widget, desired: ConfigMap) {
    const current = await this.readChild(widget);
    if (current && this.isUpToDate(current, desired)) return false;
    await (current ? this.updateChild(current, desired) : this.createChild(desired));
    return true;
  }

  protected readChild(widget: Widget) {
    return this.read<ConfigMap>(this.childPath(widget));
  }

  protected childPath({metadata}: Widget) {
    return pathOf(configMapType, metadata.namespace, `${metadata.name}-config`);
  }

  protected read<T>(path: string) {
    return this.cluster.request<T>('GET', path).catch(unlessGone);
  }

  protected async remove(path: string) {
    await this.cluster.request('DELETE', path).catch(unlessGone);
  }
}

function unlessGone(error: unknown) {
  if (!hasCode(error, 404)) throw error;
  return undefined;
}
