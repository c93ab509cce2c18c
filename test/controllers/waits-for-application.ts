import type {Widget} from '../../src/demo/resources.js';
import {serve} from '../../src/demo/runtime/serve.js';
import {WidgetController} from '../../src/demo/widget-controller.js';

/** Makes its child, and applies no update until its application answers, which it never does. It dials nothing. */
class WaitsForApplication extends WidgetController {
  protected override async sync(widget: Widget) {
    const {name, namespace} = widget.metadata;
    const desired = this.desiredChild(widget, undefined);
    if (!this.findChild(widget, desired)) await this.createChild(desired);
    if (!widget.status) await this.writeStatus(widget, {phase: 'ChildMade'});
    throw new Error(`dial tcp: lookup ${name}.${namespace}.svc: no such host`);
  }
}

await serve(WaitsForApplication);
