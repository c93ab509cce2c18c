import type {Secret, Widget} from '../../src/demo/resources.js';
import {serve} from '../../src/demo/runtime/serve.js';
import {WidgetController} from '../../src/demo/widget-controller.js';

/** Takes the Secret's resourceVersion to stand for its content, so a mere label on the Secret changes the child. */
class CopiesInputVersion extends WidgetController {
  protected override desiredData(widget: Widget, secret?: Secret) {
    const data = super.desiredData(widget, undefined);
    const secretVersion = secret?.metadata.resourceVersion;
    return secretVersion === undefined ? data : {...data, secretVersion};
  }
}

await serve(CopiesInputVersion);
