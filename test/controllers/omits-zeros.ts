import {widgetType, type Widget} from '../../src/demo/resources.js';
import {serve} from '../../src/demo/runtime/serve.js';
import {WidgetController} from '../../src/demo/widget-controller.js';
import {pathOf} from '../../src/kube/cluster.js';

const SEEN = 'example.com/seen';

/** Updates each new Widget once as a Go client with `omitempty` would, which drops every `false` from its spec. */
class OmitsZeros extends WidgetController {
  protected override async sync(widget: Widget) {
    const {namespace, name, labels} = widget.metadata;
    if (labels?.[SEEN]) return super.sync(widget);
    const spec = Object.fromEntries(Object.entries(widget.spec).filter(([, value]: unknown[]) => value !== false));
    const body = {...widget, metadata: {...widget.metadata, labels: {...labels, [SEEN]: 'yes'}}, spec};
    await this.cluster.request('PUT', pathOf(widgetType, namespace, name), {body});
  }
}

await serve(OmitsZeros);
