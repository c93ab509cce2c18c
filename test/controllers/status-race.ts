import type {Secret, Widget} from '../../src/demo/resources.js';
import {serve} from '../../src/demo/runtime/serve.js';
import {WidgetController} from '../../src/demo/widget-controller.js';

/** For every third Widget of a spec, a second handler writes Pending after the first has written Running, for good. */
class StatusRace extends WidgetController {
  private readonly created = new Map<string, number>();
  private readonly losers = new Map<string | undefined, boolean>();

  protected override desiredStatus(widget: Widget, secret?: Secret) {
    const {uid, labels} = widget.metadata;
    if (!this.losers.has(uid)) {
      const spec = JSON.stringify([widget.spec, labels]);
      const earlier = this.created.get(spec) ?? 0;
      this.created.set(spec, earlier + 1);
      this.losers.set(uid, earlier % 3 === 0);
    }
    const phase = this.losers.get(uid) && widget.status ? 'Pending' : 'Running';
    return {observedGeneration: super.desiredStatus(widget, secret).observedGeneration, phase};
  }
}

await serve(StatusRace);
