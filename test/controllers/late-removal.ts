import type {ConfigMap, Widget} from '../../src/demo/resources.js';
import {serve} from '../../src/demo/runtime/serve.js';
import {WidgetController} from '../../src/demo/widget-controller.js';

const SWEEP_MS = 36_000;

/** Takes a key that it no longer wants out of the child only when a timer says so, some time after the default timeout. */
class LateRemoval extends WidgetController {
  private readonly sweeps = new Map<string, number>();

  protected override syncChild(widget: Widget, desired: ConfigMap) {
    const data = {...this.findChild(widget, desired)?.data, ...desired.data};
    if (Object.keys(data).length === Object.keys(desired.data!).length) return super.syncChild(widget, desired);
    const key = `${widget.metadata.namespace}/${widget.metadata.name}`;
    const due = this.sweeps.get(key) ?? Date.now() + SWEEP_MS;
    this.sweeps.set(key, due);
    if (Date.now() >= due) return super.syncChild(widget, desired);
    this.queue.addAfter(key, due - Date.now() + 1);
    return super.syncChild(widget, {...desired, data});
  }
}

await serve(LateRemoval);
