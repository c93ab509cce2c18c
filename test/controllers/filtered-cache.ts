import type {ConfigMap, Widget} from '../../src/demo/resources.js';
import {serve} from '../../src/demo/runtime/serve.js';
import {WidgetController} from '../../src/demo/widget-controller.js';

/** Its cache holds only objects with a label that it forgets to put on its child, so it creates that child for ever. */
class FilteredCache extends WidgetController {
  protected override findChild(widget: Widget, desired: ConfigMap) {
    const child = super.findChild(widget, desired);
    return child?.metadata.labels?.['app.kubernetes.io/managed-by'] === 'widget-controller' ? child : undefined;
  }
}

await serve(FilteredCache);
