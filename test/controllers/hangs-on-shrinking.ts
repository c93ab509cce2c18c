import {setTimeout as sleep} from 'node:timers/promises';
import type {Widget} from '../../src/demo/resources.js';
import {serve} from '../../src/demo/runtime/serve.js';
import {WidgetController} from '../../src/demo/widget-controller.js';

/** To shrink, its only worker calls the application, which never answers. It prints nothing of that. */
class HangsOnShrinking extends WidgetController {
  protected override readonly workers = 1;
  protected override readonly reloadMs = 0;

  protected override async sync(widget: Widget) {
    const size = Number(this.findChild(widget, this.desiredChild(widget, undefined))?.data?.size);
    if (widget.spec.size < size) await sleep(600_000);
    await super.sync(widget);
  }
}

await serve(HangsOnShrinking);
