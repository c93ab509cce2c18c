import type {Secret, Widget} from '../../src/demo/resources.js';
import {serve} from '../../src/demo/runtime/serve.js';
import {WidgetController} from '../../src/demo/widget-controller.js';

/** Makes a key of the note with a space in it, which the server refuses in a ConfigMap. Without a note it is correct. */
class InvalidForNote extends WidgetController {
  protected override desiredData(widget: Widget, secret?: Secret) {
    const {note} = widget.spec;
    return {...super.desiredData(widget, secret), ...(note !== undefined && {[`note ${note}`]: 'yes'})};
  }
}

await serve(InvalidForNote);
