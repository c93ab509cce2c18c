import type {Widget} from '../../src/demo/resources.js';
import {serve} from '../../src/demo/runtime/serve.js';
import {WidgetController} from '../../src/demo/widget-controller.js';

const SCHEDULED_AFTER_MS = 15_000;

/** On a schedule, tries to make a second child of a Widget's note, with a key that the server refuses. */
class InvalidLater extends WidgetController {
  protected override async sync(widget: Widget) {
    await super.sync(widget);
    const {namespace, name, creationTimestamp} = widget.metadata;
    if (widget.spec.note === undefined) return;
    const dueInMs = Date.parse(creationTimestamp!) + SCHEDULED_AFTER_MS - Date.now();
    if (dueInMs > 0) return this.queue.addAfter(`${namespace}/${name}`, dueInMs + 1);
    const {metadata, ...child} = this.desiredChild(widget, undefined);
    await this.createChild({...child, metadata: {...metadata, name: `${name}-note`}, data: {'note key': 'yes'}});
  }
}

await serve(InvalidLater);
