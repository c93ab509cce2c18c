import type {Widget, WidgetStatus} from './resources.js';
import type {Change} from './runtime/informer.js';
import {WidgetController} from './widget-controller.js';

/** Flawed on purpose: an update that arrives during a reconcile of the same Widget is lost. */
export class DropsWhenBusy extends WidgetController {
  /** The flaw: "it is already being handled". The running reconcile read the Widget before this change. */
  protected override enqueue(key: string): void {
    if (!this.queue.isActive(key)) super.enqueue(key);
  }

  // The next two overrides are common and harmless by themselves, but each removes an accidental second look at the
  // Widget: the event from its own status write, and the retry after a Conflict.

  protected override onWidget(change: Change<Widget>): void {
    if (change.before?.metadata.generation !== change.after?.metadata.generation) super.onWidget(change);
  }

  protected override async writeStatus(widget: Widget, status: WidgetStatus): Promise<void> {
    await this.cluster.request('PATCH', this.statusPath(widget), {body: {status}});
  }
}
