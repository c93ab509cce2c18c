import {widgetType, type Widget} from '../../src/demo/resources.js';
import {serve} from '../../src/demo/runtime/serve.js';
import {pathOf} from '../../src/kube/cluster.js';
import {ManyFieldsController} from './many-fields.js';

/** Correct. While `issuerName` names something, which never exists, it only notes that on the Widget and writes no status. */
class WaitsForIssuer extends ManyFieldsController {
  protected override async sync(widget: Widget) {
    const {name, namespace, annotations} = widget.metadata;
    if (!(widget.spec as {issuerName?: string}).issuerName) return super.sync(widget);
    const body = {metadata: {annotations: {seen: 'true'}}};
    if (!annotations?.seen) await this.cluster.request('PATCH', pathOf(widgetType, namespace, name), {body});
  }
}

await serve(WaitsForIssuer);
