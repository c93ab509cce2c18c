import {secretType, widgetType, type Secret, type Widget} from '../../src/demo/resources.js';
import {referenceTo} from '../../src/demo/runtime/ownership.js';
import {WidgetController} from '../../src/demo/widget-controller.js';
import {hasCode} from '../../src/kube/api-error.js';
import {pathOf, type Cluster} from '../../src/kube/cluster.js';
import {listingAnyVersion} from './any-version.js';

const FINALIZER = 'example.com/members';

/** Keeps one Secret for each unit of a Widget's size, and deletes them under a finalizer. It reads Widgets from its cache. */
export class WithMembers extends WidgetController {
  constructor(cluster: Cluster) {
    super(listingAnyVersion(cluster));
  }

  protected override async reconcile(key: string) {
    const widget = this.widgets.get(key);
    if (!widget) return;
    if (widget.metadata.deletionTimestamp) return this.finalize(widget);
    const held = widget.metadata.finalizers?.length ? widget : await this.setFinalizers(widget, [FINALIZER]);
    await this.syncMembers(held, held.spec.size);
    await this.sync(held);
  }

  protected async finalize(widget: Widget) {
    if (!widget.metadata.finalizers?.length) return;
    await this.syncMembers(widget, 0);
    await this.setFinalizers(widget, []);
  }

  protected async deleteMember(_widget: Widget, {metadata: {namespace, name}}: Secret) {
    await this.cluster.request('DELETE', pathOf(secretType, namespace, name)).catch(unless(404));
  }

  protected async syncMembers(widget: Widget, size: number) {
    const {namespace, name} = widget.metadata;
    const path = pathOf(secretType, namespace);
    const {items} = await this.cluster.request<{items: Secret[]}>('GET', path, {
      query: {labelSelector: `widget=${name}`},
    });
    const wanted = Array.from({length: size}, (_, index) => `${name}-member-${index}`);
    for (const member of items) if (!wanted.includes(member.metadata.name)) await this.deleteMember(widget, member);
    for (const missing of wanted.filter((each) => !items.some(({metadata}) => metadata.name === each))) {
      const metadata = {name: missing, labels: {widget: name}, ownerReferences: [referenceTo(widget)]};
      await this.cluster.request('POST', path, {body: {metadata}});
    }
  }

  private setFinalizers(widget: Widget, finalizers: string[]) {
    const {namespace, name} = widget.metadata;
    const body = {...widget, metadata: {...widget.metadata, finalizers}};
    return this.cluster.request<Widget>('PUT', pathOf(widgetType, namespace, name), {body});
  }
}

export const unless =
  (...codes: number[]) =>
  (error: unknown) => {
    if (!hasCode(error, ...codes)) throw error;
    return undefined;
  };
