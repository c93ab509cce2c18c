import type {Widget, WidgetStatus} from '../../src/demo/resources.js';
import {serve} from '../../src/demo/runtime/serve.js';
import {Uncached} from './uncached.js';

/** Reads the Widget again to avoid a Conflict, and reports that copy's generation, which it never acted on. */
class GenerationAhead extends Uncached {
  /** Long enough that an update sent on its first write lands before the second read, on a loaded machine too. */
  protected override readonly reloadMs = 1200;

  protected override async sync(widget: Widget) {
    if (widget.status?.observedGeneration !== widget.metadata.generation) await super.sync(widget);
  }

  protected override async writeStatus(widget: Widget, status: WidgetStatus) {
    const latest = await this.cluster.request<Widget>('GET', this.statusPath(widget));
    await super.writeStatus(latest, {...status, observedGeneration: latest.metadata.generation});
  }
}

await serve(GenerationAhead);
