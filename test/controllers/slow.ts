import {setTimeout as sleep} from 'node:timers/promises';
import type {Widget} from '../../src/demo/resources.js';
import {serve} from '../../src/demo/runtime/serve.js';
import {WidgetController} from '../../src/demo/widget-controller.js';

/** Spends 1.5s on every reconcile, between reading the Widget and acting on it. */
class Slow extends WidgetController {
  protected override readonly reloadMs = 0;
  protected override readonly workers = 32;

  protected override async sync(widget: Widget) {
    await sleep(1500);
    await super.sync(widget);
  }
}

await serve(Slow);
