import type {Widget} from '../../src/demo/resources.js';
import {serve} from '../../src/demo/runtime/serve.js';
import {hasCode} from '../../src/kube/api-error.js';
import {Uncached} from './uncached.js';

/** Takes any 409 for a permanent error, and leaves a Widget that has failed alone from then on. */
class ConflictIsFinal extends Uncached {
  protected override async sync(widget: Widget) {
    if (widget.status?.conditions?.some(({reason}) => reason === 'Failed')) return;
    try {
      await super.sync(widget);
    } catch (error) {
      if (!hasCode(error, 409)) throw error;
      const status = this.desiredStatus(widget, undefined);
      const conditions = [{...status.conditions![0], status: 'False', reason: 'Failed', message: error.message}];
      await this.cluster.request('PATCH', this.statusPath(widget), {body: {status: {...status, conditions}}});
    }
  }
}

await serve(ConflictIsFinal);
