import type {Secret, Widget} from '../../src/demo/resources.js';
import {keyOf} from '../../src/demo/runtime/informer.js';
import {serve} from '../../src/demo/runtime/serve.js';
import {WidgetController} from '../../src/demo/widget-controller.js';

const PERIOD_MS = 5000;

/** Stamps the status every 5s, and no more often however many reconciles there are. */
class Heartbeat extends WidgetController {
  protected override desiredStatus(widget: Widget, secret?: Secret) {
    const now = Date.now();
    const last = Date.parse(String(widget.status?.lastHeartbeatTime));
    const beat = now - last < PERIOD_MS ? last : now;
    this.queue.addAfter(keyOf(widget.metadata.namespace, widget.metadata.name), beat + PERIOD_MS - now);
    return {...super.desiredStatus(widget, secret), lastHeartbeatTime: new Date(beat).toISOString()};
  }
}

await serve(Heartbeat);
