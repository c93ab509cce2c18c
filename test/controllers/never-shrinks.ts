import type {Widget} from '../../src/demo/resources.js';
import {WidgetController} from '../../src/demo/widget-controller.js';

/** Leaves the child as it is when the size goes down. */
export abstract class NeverShrinks extends WidgetController {
  protected abstract readonly message: string;

  protected override async sync(widget: Widget) {
    const size = Number(this.findChild(widget, this.desiredChild(widget, undefined))?.data?.size);
    if (!(widget.spec.size < size)) return super.sync(widget);
    const status = this.desiredStatus(widget, undefined);
    const conditions = [{...status.conditions![0]!, status: 'False' as const, reason: 'Resize', message: this.message}];
    const isSaid = widget.status?.observedGeneration === status.observedGeneration;
    if (!isSaid) await this.writeStatus(widget, {...status, conditions});
  }
}
