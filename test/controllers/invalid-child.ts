import type {Secret, Widget} from '../../src/demo/resources.js';
import {serve} from '../../src/demo/runtime/serve.js';
import {WidgetController} from '../../src/demo/widget-controller.js';

/** A ConfigMap's key can't hold a space, so every create gets 422 and no watch shows a thing. */
class InvalidChild extends WidgetController {
  protected override desiredData(widget: Widget, secret?: Secret) {
    return {...super.desiredData(widget, secret), 'log level': 'info'};
  }
}

await serve(InvalidChild);
