import {isDeepStrictEqual} from 'node:util';
import type {ConfigMap} from '../../src/demo/resources.js';
import type {Change} from '../../src/demo/runtime/informer.js';
import {serve} from '../../src/demo/runtime/serve.js';
import {WidgetController} from '../../src/demo/widget-controller.js';

/** Ignores the echo of its own update. If it compared with the cache before that echo came, it never looks again. */
class TrustsChildCache extends WidgetController {
  private readonly written = new Map<string | undefined, ConfigMap['data']>();

  protected override async updateChild(current: ConfigMap, desired: ConfigMap) {
    this.written.set(current.metadata.uid, desired.data);
    await super.updateChild(current, desired);
  }

  protected override onChild(change: Change<ConfigMap>) {
    const {after} = change;
    if (!after?.data || !isDeepStrictEqual(after.data, this.written.get(after.metadata.uid))) super.onChild(change);
  }
}

await serve(TrustsChildCache);
