import {setTimeout as sleep} from 'node:timers/promises';
import type {Secret, Widget} from '../../src/demo/resources.js';
import {serve} from '../../src/demo/runtime/serve.js';
import {WidgetController} from '../../src/demo/widget-controller.js';

/** Stamps the status on every reconcile, and each stamp causes the next reconcile. */
class TimestampLoop extends WidgetController {
  protected override desiredStatus(widget: Widget, secret?: Secret) {
    return {...super.desiredStatus(widget, secret), lastReconcileTime: new Date().toISOString()};
  }

  /** Paced, so that the loop leaves some CPU for the test. */
  protected override async reconcile(key: string) {
    await sleep(30);
    await super.reconcile(key);
  }
}

await serve(TimestampLoop);
