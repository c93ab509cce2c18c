import {serve} from '../../src/demo/runtime/serve.js';
import {Tuned} from './tuned.js';

await serve(Tuned);
