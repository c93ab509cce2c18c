import {DropsWhenBusy} from '../../src/demo/drops-when-busy.js';
import {serve} from '../../src/demo/runtime/serve.js';

await serve(DropsWhenBusy);
