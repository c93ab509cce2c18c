import type {ConfigMap, Widget} from '../../src/demo/resources.js';
import {WidgetController} from '../../src/demo/widget-controller.js';

/** Its cache shows a child only at the fourth look. Counted, not timed, so that a slow machine gives the same 409s. */
export class LateCache extends WidgetController {
  private readonly looks = new Map<string | undefined, number>();

  protected override findChild(widget: Widget, desired: ConfigMap) {
    const looks = (this.looks.get(widget.metadata.uid) ?? 0) + 1;
    this.looks.set(widget.metadata.uid, looks);
    return looks < 4 ? undefined : super.findChild(widget, desired);
  }
}
