import {widgetType, type Widget} from '../../src/demo/resources.js';
import {pathOf} from '../../src/kube/cluster.js';
import {Unowned} from './unowned.js';

const FINALIZER = 'example.com/clean-up';

/** Holds a Widget with a finalizer from before its unowned child is made until after that child is deleted. */
export class Finalizing extends Unowned {
  protected override async sync(widget: Widget) {
    const {finalizers = []} = widget.metadata;
    const held = finalizers.includes(FINALIZER) ? widget : await this.setFinalizers(widget, [...finalizers, FINALIZER]);
    await super.sync(held);
  }

  protected override async finalize(widget: Widget) {
    const {finalizers = []} = widget.metadata;
    if (!finalizers.includes(FINALIZER)) return;
    await this.cleanUp(widget);
    const others = finalizers.filter((name) => name !== FINALIZER);
    await this.setFinalizers(widget, others);
  }

  protected cleanUp(widget: Widget) {
    return this.remove(this.childPath(widget));
  }

  private setFinalizers(widget: Widget, finalizers: string[]) {
    const {namespace, name} = widget.metadata;
    const body = {...widget, metadata: {...widget.metadata, finalizers}};
    return this.cluster.request<Widget>('PUT', pathOf(widgetType, namespace, name), {body});
  }
}
