import {log} from '../../src/demo/runtime/log.js';
import {serve} from '../../src/demo/runtime/serve.js';
import {hasCode} from '../../src/kube/api-error.js';
import {Uncached} from './uncached.js';

/** Retries a 409, but only logs trouble on the server. */
class ErrorIsFinal extends Uncached {
  protected override async reconcile(key: string) {
    try {
      await super.reconcile(key);
    } catch (error) {
      if (!hasCode(error, 429, 500, 503)) throw error;
      log('error', 'The server is in trouble', {error: error.message});
    }
  }
}

await serve(ErrorIsFinal);
