import type {Widget} from '../../src/demo/resources.js';
import {serve} from '../../src/demo/runtime/serve.js';
import {WidgetController} from '../../src/demo/widget-controller.js';

/** Skips a Widget whose generation it has observed, so nothing short of a new spec brings a deleted child back. */
class NeverRepairs extends WidgetController {
  protected override async sync(widget: Widget) {
    if (widget.status?.observedGeneration !== widget.metadata.generation) await super.sync(widget);
  }
}

await serve(NeverRepairs);
