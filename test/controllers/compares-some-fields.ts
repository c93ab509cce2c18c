import type {ConfigMap} from '../../src/demo/resources.js';
import {serve} from '../../src/demo/runtime/serve.js';
import {ManyFieldsController} from './many-fields.js';

/** Leaves `f5` out of its comparison, so a change to that is applied only along with another. */
class ComparesSomeFields extends ManyFieldsController {
  protected override isUpToDate(current: ConfigMap, desired: ConfigMap) {
    const [was, wanted] = [current, desired].map((child) => ({...child, data: {...child.data, f5: ''}}));
    return super.isUpToDate(was as ConfigMap, wanted as ConfigMap);
  }
}

await serve(ComparesSomeFields);
