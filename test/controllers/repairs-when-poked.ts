import {serve} from '../../src/demo/runtime/serve.js';
import {Uncached} from './uncached.js';

/** Doesn't watch its child, so it repairs one only when something else makes it look at the Widget. */
class RepairsWhenPoked extends Uncached {
  protected override onChild() {}
}

await serve(RepairsWhenPoked);
