import {serve} from '../../src/demo/runtime/serve.js';
import {LateCache} from './late-cache.js';

// Creates its child again, gets AlreadyExists, and retries until its cache has caught up.
await serve(LateCache);
