import {DropsWhenBusy} from '../../src/demo/drops-when-busy.js';
import {serve} from '../../src/demo/runtime/serve.js';

/** Busy for long enough that an update sent on its first write lands meanwhile, on a loaded machine too. */
class DropsWhenLongBusy extends DropsWhenBusy {
  protected override readonly reloadMs = 1200;
}

await serve(DropsWhenLongBusy);
