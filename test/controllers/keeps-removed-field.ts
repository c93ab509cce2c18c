import type {ConfigMap, Widget} from '../../src/demo/resources.js';
import {serve} from '../../src/demo/runtime/serve.js';
import {WidgetController} from '../../src/demo/widget-controller.js';

/** Merges what it wants into what is there, so a key that it no longer wants stays. */
class KeepsRemovedField extends WidgetController {
  protected override syncChild(widget: Widget, desired: ConfigMap) {
    return super.syncChild(widget, {...desired, data: {...this.findChild(widget, desired)?.data, ...desired.data}});
  }
}

await serve(KeepsRemovedField);
