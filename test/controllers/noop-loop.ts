import type {Widget} from '../../src/demo/resources.js';
import {keyOf} from '../../src/demo/runtime/informer.js';
import {serve} from '../../src/demo/runtime/serve.js';
import {WidgetController} from '../../src/demo/widget-controller.js';

/** Polls, and updates its child every time without comparing. The server stores nothing, so the watch is silent. */
class NoopLoop extends WidgetController {
  protected override readonly reloadMs = 0;

  protected override isUpToDate() {
    return false;
  }

  protected override async sync(widget: Widget) {
    await super.sync(widget);
    this.queue.addAfter(keyOf(widget.metadata.namespace, widget.metadata.name), 50);
  }
}

await serve(NoopLoop);
