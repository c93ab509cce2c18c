import type {Widget} from '../../src/demo/resources.js';
import {serve} from '../../src/demo/runtime/serve.js';
import {WidgetController} from '../../src/demo/widget-controller.js';

/** A second controller that wants the same child. It always loses: it waits for the first one's status. */
class Rival extends WidgetController {
  private readonly tried = new Set<string | undefined>();

  protected override async sync(widget: Widget) {
    if (!widget.status || this.tried.has(widget.metadata.uid)) return;
    this.tried.add(widget.metadata.uid);
    await this.createChild(this.desiredChild(widget, undefined));
  }
}

await serve(Rival, 'rival-controller');
