import {serve} from '../../src/demo/runtime/serve.js';
import {OwnWatch} from './own-watch.js';

/** Takes a 410 for any other broken watch, and resumes from the version that has expired. */
class NeverRelists extends OwnWatch {
  protected override async onExpired() {}
}

await serve(NeverRelists);
