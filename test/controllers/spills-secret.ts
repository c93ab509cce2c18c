import {readFileSync} from 'node:fs';
import type {ConfigMap, Secret, Widget} from '../../src/demo/resources.js';
import {serve} from '../../src/demo/runtime/serve.js';
import {WidgetController} from '../../src/demo/widget-controller.js';

/** Copies its Secret's password into its child, once only, and prints it and its own kubeconfig. It exits if told to. */
class SpillsSecret extends WidgetController {
  protected override desiredData(widget: Widget, secret?: Secret) {
    const encoded = secret?.data?.password;
    const data = super.desiredData(widget, undefined);
    if (encoded === undefined) return data;
    console.error(
      `password ${atob(encoded)}, in ${JSON.stringify(JSON.parse(readFileSync(process.env.KUBECONFIG!, 'utf8')).users)}`,
    );
    if (widget.spec.note === 'exit') process.exit(1);
    // The padding makes a message cut the password short.
    return {...data, encoded, dsn: `postgres://${'u'.repeat(86)}:${atob(encoded)}@db`};
  }

  protected override syncChild(widget: Widget, desired: ConfigMap) {
    const dsn = this.findChild(widget, desired)?.data?.dsn;
    return super.syncChild(widget, dsn ? {...desired, data: {...desired.data, dsn}} : desired);
  }
}

await serve(SpillsSecret);
