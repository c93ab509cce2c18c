import {randomBytes} from 'node:crypto';
import type {ConfigMap, Widget} from '../../src/demo/resources.js';
import {serve} from '../../src/demo/runtime/serve.js';
import {WidgetController} from '../../src/demo/widget-controller.js';

/** Gives each child a random token, once, so that no two fresh Widgets end the same. */
class RandomToken extends WidgetController {
  protected override syncChild(widget: Widget, desired: ConfigMap) {
    const token = this.findChild(widget, desired)?.data?.token ?? randomBytes(16).toString('hex');
    return super.syncChild(widget, {...desired, data: {...desired.data, token}});
  }
}

await serve(RandomToken);
