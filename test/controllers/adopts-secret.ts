import {secretType, type Widget} from '../../src/demo/resources.js';
import {referenceTo} from '../../src/demo/runtime/ownership.js';
import {serve} from '../../src/demo/runtime/serve.js';
import {WidgetController} from '../../src/demo/widget-controller.js';
import {pathOf} from '../../src/kube/cluster.js';

/** Makes each Widget an owner of the Secret that it names, and does so again whenever the reference is taken off. */
class AdoptsSecret extends WidgetController {
  protected override async sync(widget: Widget) {
    const {namespace, name, resourceVersion, ownerReferences = []} = this.secretOf(widget)?.metadata ?? {};
    if (name && !ownerReferences.some(({uid}) => uid === widget.metadata.uid)) {
      const owners = [...ownerReferences, {...referenceTo(widget), controller: false}];
      const body = {metadata: {resourceVersion, ownerReferences: owners}};
      await this.cluster.request('PATCH', pathOf(secretType, namespace, name), {body});
    }
    await super.sync(widget);
  }
}

await serve(AdoptsSecret);
