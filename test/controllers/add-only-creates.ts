import type {ConfigMap, Widget} from '../../src/demo/resources.js';
import type {Change} from '../../src/demo/runtime/informer.js';
import {controllerOf} from '../../src/demo/runtime/ownership.js';
import {serve} from '../../src/demo/runtime/serve.js';
import {WidgetController} from '../../src/demo/widget-controller.js';

/** Edge-triggered: an add event makes a missing child, and only an update event corrects one. A restart gives adds. */
class AddOnlyCreates extends WidgetController {
  private readonly updated = new Set<string | undefined>();

  protected override onWidget(change: Change<Widget>) {
    const {before, after} = change;
    if (before && before.metadata.generation !== after?.metadata.generation) this.updated.add(after?.metadata.uid);
    super.onWidget(change);
  }

  protected override onChild(change: Change<ConfigMap>) {
    if (change.before) this.updated.add(controllerOf(change.before)?.uid);
    super.onChild(change);
  }

  protected override isUpToDate(current: ConfigMap, desired: ConfigMap) {
    return !this.updated.has(controllerOf(desired)?.uid) || super.isUpToDate(current, desired);
  }
}

await serve(AddOnlyCreates);
