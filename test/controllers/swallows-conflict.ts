import type {ConfigMap, Widget, WidgetStatus} from '../../src/demo/resources.js';
import type {Change} from '../../src/demo/runtime/informer.js';
import {serve} from '../../src/demo/runtime/serve.js';
import {hasCode} from '../../src/kube/api-error.js';
import {Uncached} from './uncached.js';

/** Drops a Conflict, as the write that won will bring another event. But it filters out all events except new specs. */
class SwallowsConflict extends Uncached {
  protected override readonly reloadMs = 600;

  protected override onWidget(change: Change<Widget>) {
    if (change.before?.metadata.generation !== change.after?.metadata.generation) super.onWidget(change);
  }

  protected override onChild(change: Change<ConfigMap>) {
    if (!change.after) super.onChild(change);
  }

  protected override async writeStatus(widget: Widget, status: WidgetStatus) {
    try {
      await super.writeStatus(widget, status);
    } catch (error) {
      if (!hasCode(error, 409)) throw error;
    }
  }
}

await serve(SwallowsConflict);
