import {serve} from '../../src/demo/runtime/serve.js';
import {Unowned} from './unowned.js';

// Neither an owner reference nor a finalizer, so nothing removes the child of a deleted Widget.
await serve(Unowned);
