import {serve} from '../../src/demo/runtime/serve.js';
import {NeverShrinks} from './never-shrinks.js';

/** Says that it is shrinking, and never does. */
class StuckShrinking extends NeverShrinks {
  protected readonly message = 'Moving to the smaller size';
}

await serve(StuckShrinking);
