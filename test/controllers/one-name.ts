import type {ConfigMap} from '../../src/demo/resources.js';
import {serve} from '../../src/demo/runtime/serve.js';
import {WidgetController} from '../../src/demo/widget-controller.js';

/** Serves only the Widget named sample, as a singleton's controller may. Its flaw is that it never removes a key. */
class OneName extends WidgetController {
  protected override async reconcile(key: string) {
    if (key.endsWith('/sample')) await super.reconcile(key);
  }

  protected override isUpToDate(current: ConfigMap, desired: ConfigMap) {
    return super.isUpToDate(current, {...desired, data: {...current.data, ...desired.data}});
  }
}

await serve(OneName);
