import type {Widget} from '../../src/demo/resources.js';
import {serve} from '../../src/demo/runtime/serve.js';
import {hasCode} from '../../src/kube/api-error.js';
import {LateCache} from './late-cache.js';

/** Takes AlreadyExists for a permanent error: marks the Widget as failed, and never looks at it again. */
class ExistsIsFinal extends LateCache {
  private readonly failed = new Set<string | undefined>();

  protected override async sync(widget: Widget) {
    if (this.failed.has(widget.metadata.uid)) return;
    try {
      await super.sync(widget);
    } catch (error) {
      if (!hasCode(error, 409) || error.reason !== 'AlreadyExists') throw error;
      this.failed.add(widget.metadata.uid);
      const status = this.desiredStatus(widget, undefined);
      const conditions = [{...status.conditions![0], status: 'False', reason: 'CreateFailed', message: error.message}];
      await this.cluster.request('PATCH', this.statusPath(widget), {body: {status: {...status, conditions}}});
    }
  }
}

await serve(ExistsIsFinal);
