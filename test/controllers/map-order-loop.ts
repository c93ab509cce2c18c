import {randomInt} from 'node:crypto';
import type {Secret, Widget} from '../../src/demo/resources.js';
import {serve} from '../../src/demo/runtime/serve.js';
import {WidgetController} from '../../src/demo/widget-controller.js';

const OPTIONS = 'cache compress debug gzip http2 keepalive metrics proxy retry tls trace verify'.split(' ');

/** Renders a map in a new order each time, as ranging over one does in Go, so its child never looks up to date. */
class MapOrderLoop extends WidgetController {
  // Paces the loop.
  protected override readonly reloadMs = 100;

  protected override desiredData(widget: Widget, secret?: Secret) {
    const left = [...OPTIONS];
    const lines = OPTIONS.map(() => `${left.splice(randomInt(left.length), 1).join()}=on`);
    return {...super.desiredData(widget, secret), options: lines.join('\n')};
  }
}

await serve(MapOrderLoop);
