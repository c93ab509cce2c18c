import {widgetType, type ConfigMap, type Widget} from '../../src/demo/resources.js';
import {keyOf} from '../../src/demo/runtime/informer.js';
import {controllerOf} from '../../src/demo/runtime/ownership.js';
import {serve} from '../../src/demo/runtime/serve.js';
import {Uncached} from './uncached.js';

const isFlawed = process.argv.includes('keeps-removed-field');

/** Deletes the child of any Widget that it can't find, and tries again and again if that fails. */
class SweepsOrphans extends Uncached {
  protected override async reconcile(key: string) {
    await super.reconcile(key);
    const child = this.children.get(`${key}-config`);
    const owner = controllerOf(child);
    if (!child || owner?.apiVersion !== widgetType.apiVersion) return;
    if (this.widgets.get(keyOf(child.metadata.namespace, owner.name))) return;
    await this.remove(this.childPath({metadata: {...child.metadata, name: owner.name}} as Widget));
  }

  protected override async syncChild(widget: Widget, desired: ConfigMap) {
    const kept = isFlawed ? (await this.readChild(widget))?.data : undefined;
    return super.syncChild(widget, {...desired, data: {...kept, ...desired.data}});
  }
}

await serve(SweepsOrphans);
