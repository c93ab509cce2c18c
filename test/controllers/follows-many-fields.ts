import {randomUUID} from 'node:crypto';
import type {ConfigMap, Widget} from '../../src/demo/resources.js';
import {serve} from '../../src/demo/runtime/serve.js';
import {ManyFieldsController} from './many-fields.js';

/** Correct. It also keeps a random token in each child, and counts its reconciles in a field that all Widgets share. */
class FollowsManyFields extends ManyFieldsController {
  #reconciles = 0;

  protected override syncChild(widget: Widget, desired: ConfigMap) {
    const made = {token: randomUUID(), firstPass: String(++this.#reconciles)};
    const {token, firstPass} = {...made, ...this.findChild(widget, desired)?.data};
    return super.syncChild(widget, {...desired, data: {...desired.data, token, firstPass}});
  }
}

await serve(FollowsManyFields);
