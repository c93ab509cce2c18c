import {setTimeout as sleep} from 'node:timers/promises';
import type {Widget} from '../../src/demo/resources.js';
import {serve} from '../../src/demo/runtime/serve.js';
import {WidgetController} from '../../src/demo/widget-controller.js';

/** Claims Ready first, and writes the child afterwards. */
class ReadyTooSoon extends WidgetController {
  protected override async sync(widget: Widget) {
    if (widget.status?.observedGeneration === widget.metadata.generation) return super.sync(widget);
    await this.writeStatus(widget, this.desiredStatus(widget, this.secretOf(widget)));
    await sleep(700);
  }
}

await serve(ReadyTooSoon);
