import type {Widget} from '../../src/demo/resources.js';
import {log} from '../../src/demo/runtime/log.js';
import {serve} from '../../src/demo/runtime/serve.js';
import {hasCode} from '../../src/kube/api-error.js';
import {messageOf} from '../../src/model/user-error.js';
import {Uncached} from './uncached.js';

/** Expects a Widget or its namespace to go away, and takes any other error as fatal. */
class ExitsOnError extends Uncached {
  protected override async sync(widget: Widget) {
    try {
      await super.sync(widget);
    } catch (error) {
      if (hasCode(error, 403, 404)) return;
      log('error', 'Fatal error', {error: messageOf(error)});
      process.exit(1);
    }
  }
}

await serve(ExitsOnError);
