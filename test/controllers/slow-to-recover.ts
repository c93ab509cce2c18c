import {setTimeout as sleep} from 'node:timers/promises';
import type {Widget} from '../../src/demo/resources.js';
import {keyOf} from '../../src/demo/runtime/informer.js';
import {serve} from '../../src/demo/runtime/serve.js';
import {hasCode} from '../../src/kube/api-error.js';
import {OwnWatch} from './own-watch.js';

/** Longer than the quiet period. */
const BACK_OFF_MS = 3000;

/** Correct, but it waits before it lists again, and after a server's error it says that it has failed until it retries. */
class SlowToRecover extends OwnWatch {
  private readonly backingOff = new Set<string>();

  protected override async onExpired(signal: AbortSignal) {
    await sleep(BACK_OFF_MS);
    await this.listWidgets(signal);
  }

  protected override async sync(widget: Widget) {
    const key = keyOf(widget.metadata.namespace, widget.metadata.name);
    if (this.backingOff.has(key)) return;
    try {
      await super.sync(widget);
    } catch (error) {
      if (!hasCode(error, 429, 500, 503)) throw error;
      this.backingOff.add(key);
      setTimeout(() => this.backingOff.delete(key) && this.enqueue(key), BACK_OFF_MS);
      const status = this.desiredStatus(widget, undefined);
      const conditions = [{...status.conditions![0], status: 'False', reason: 'Failed', message: error.message}];
      await this.cluster.request('PATCH', this.statusPath(widget), {body: {status: {...status, conditions}}});
    }
  }
}

await serve(SlowToRecover);
