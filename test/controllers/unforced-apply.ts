import {configMapType, type ConfigMap} from '../../src/demo/resources.js';
import {serve} from '../../src/demo/runtime/serve.js';
import {WidgetController} from '../../src/demo/widget-controller.js';
import {pathOf} from '../../src/kube/cluster.js';

/** Applies without force. Once anybody else has edited one of its fields, every apply is refused. */
class UnforcedApply extends WidgetController {
  protected override async createChild(body: ConfigMap) {
    const path = pathOf(configMapType, body.metadata.namespace, body.metadata.name);
    await this.cluster.request('PATCH', path, {body, contentType: 'application/apply-patch+yaml'});
  }

  protected override updateChild(_current: ConfigMap, desired: ConfigMap) {
    return this.createChild(desired);
  }
}

await serve(UnforcedApply);
