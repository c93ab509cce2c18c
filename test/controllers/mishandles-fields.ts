import type {ConfigMap, Widget} from '../../src/demo/resources.js';
import {serve} from '../../src/demo/runtime/serve.js';
import {ManyFieldsController, type LargeSpec} from './many-fields.js';

/** Exits on a `login` with no realm, keeps the last `tuning.f37` once that is removed, and never reads `minAvailable`. */
class MishandlesFields extends ManyFieldsController {
  protected override sync(widget: Widget) {
    const {login} = widget.spec as LargeSpec;
    if (login && login.realm === undefined) process.exit(2);
    return super.sync(widget);
  }

  protected override syncChild(widget: Widget, desired: ConfigMap) {
    const f37 = this.findChild(widget, desired)?.data?.f37;
    return super.syncChild(widget, {...desired, data: {...(f37 !== undefined && {f37}), ...desired.data}});
  }

  protected override minAvailableFor() {
    return 1;
  }
}

await serve(MishandlesFields);
