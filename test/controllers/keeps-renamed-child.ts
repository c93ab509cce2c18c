import type {Secret, Widget} from '../../src/demo/resources.js';
import {serve} from '../../src/demo/runtime/serve.js';
import {WidgetController} from '../../src/demo/widget-controller.js';

/** Gives its child the name in spec.childName, and leaves the old child when that changes. */
class KeepsRenamedChild extends WidgetController {
  protected override desiredChild(widget: Widget, secret: Secret | undefined) {
    const child = super.desiredChild(widget, secret);
    return {...child, metadata: {...child.metadata, name: (widget.spec as any).childName}};
  }
}

await serve(KeepsRenamedChild);
