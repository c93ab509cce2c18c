import {serve} from '../../src/demo/runtime/serve.js';
import {Applying} from './applying.js';

await serve(Applying);
