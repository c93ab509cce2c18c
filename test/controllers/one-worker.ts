import {serve} from '../../src/demo/runtime/serve.js';
import {WidgetController} from '../../src/demo/widget-controller.js';

/** Correct, but it has one worker, which takes 600ms over each change. */
class OneWorker extends WidgetController {
  protected override readonly reloadMs = 600;
  protected override readonly workers = 1;
}

await serve(OneWorker);
