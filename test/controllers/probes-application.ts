import type {ConfigMap, Widget} from '../../src/demo/resources.js';
import {log} from '../../src/demo/runtime/log.js';
import {serve} from '../../src/demo/runtime/serve.js';
import {WidgetController} from '../../src/demo/widget-controller.js';

/** Logs a failed probe of its application on every reconcile, and carries on. It never removes a key from its child. */
class ProbesApplication extends WidgetController {
  protected override syncChild(widget: Widget, desired: ConfigMap) {
    const {name, namespace} = widget.metadata;
    log('error', 'Could not read metrics', {error: `dial tcp: lookup ${name}.${namespace}.svc: no such host`});
    return super.syncChild(widget, {...desired, data: {...this.findChild(widget, desired)?.data, ...desired.data}});
  }
}

await serve(ProbesApplication);
