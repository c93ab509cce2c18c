import {serve} from '../../src/demo/runtime/serve.js';
import {Finalizing} from './finalizing.js';

await serve(Finalizing);
