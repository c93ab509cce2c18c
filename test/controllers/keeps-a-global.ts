import type {Secret, Widget} from '../../src/demo/resources.js';
import {serve} from '../../src/demo/runtime/serve.js';
import {ManyFieldsController, type LargeSpec} from './many-fields.js';

let hasMetrics = false;

/** Once any Widget has turned metrics on, every Widget gets them. */
class KeepsAGlobal extends ManyFieldsController {
  protected override desiredData(widget: Widget, secret: Secret | undefined) {
    hasMetrics ||= (widget.spec as LargeSpec).metrics?.enabled === true;
    return {...super.desiredData(widget, secret), scrape: String(hasMetrics)};
  }
}

await serve(KeepsAGlobal);
