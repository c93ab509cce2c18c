// Correct for one Widget a namespace: its child's name doesn't depend on the Widget's.
import type {Secret, Widget} from '../../src/demo/resources.js';
import {serve} from '../../src/demo/runtime/serve.js';
import {WidgetController} from '../../src/demo/widget-controller.js';

class FixedChildName extends WidgetController {
  protected override desiredChild(widget: Widget, secret: Secret | undefined) {
    const child = super.desiredChild(widget, secret);
    return {...child, metadata: {...child.metadata, name: 'widget-config'}};
  }
}

await serve(FixedChildName);
