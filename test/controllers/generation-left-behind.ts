import {isDeepStrictEqual} from 'node:util';
import type {Widget, WidgetStatus} from '../../src/demo/resources.js';
import {serve} from '../../src/demo/runtime/serve.js';
import {WidgetController} from '../../src/demo/widget-controller.js';

/** Saves a write when the conditions are unchanged, and so leaves observedGeneration where it was. */
class GenerationLeftBehind extends WidgetController {
  protected override async writeStatus(widget: Widget, status: WidgetStatus) {
    if (!isDeepStrictEqual(widget.status?.conditions, status.conditions)) await super.writeStatus(widget, status);
  }
}

await serve(GenerationLeftBehind);
