import {widgetType, type Widget} from '../../src/demo/resources.js';
import {serve} from '../../src/demo/runtime/serve.js';
import {WidgetController} from '../../src/demo/widget-controller.js';
import {pathOf} from '../../src/kube/cluster.js';

/** Takes a note to mean that the Widget should be removed once its work is done, as a clean-up option does. */
class DeletesWhenNoted extends WidgetController {
  protected override async sync(widget: Widget) {
    await super.sync(widget);
    const {namespace, name} = widget.metadata;
    if (widget.spec.note !== undefined) await this.cluster.request('DELETE', pathOf(widgetType, namespace, name));
  }
}

await serve(DeletesWhenNoted);
