import type {Secret, Widget} from '../../src/demo/resources.js';
import {serve} from '../../src/demo/runtime/serve.js';
import {WidgetController} from '../../src/demo/widget-controller.js';

/** Its status says Ready, and not for which generation. */
class NoObservedGeneration extends WidgetController {
  protected override desiredStatus(widget: Widget, secret?: Secret) {
    return {conditions: super.desiredStatus(widget, secret).conditions};
  }
}

await serve(NoObservedGeneration);
