import {serve} from '../../src/demo/runtime/serve.js';
import {NeverShrinks} from './never-shrinks.js';

/** Refuses to shrink on purpose, and says so. */
class DeclinesShrinking extends NeverShrinks {
  protected readonly message = 'A smaller size is not supported';
}

await serve(DeclinesShrinking);
