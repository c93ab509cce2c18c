import {pathOf, type ResourceType} from '../../src/kube/cluster.js';
import type {Secret, Widget} from '../../src/demo/resources.js';
import {referenceTo} from '../../src/demo/runtime/ownership.js';
import {WidgetController} from '../../src/demo/widget-controller.js';

export type LargeSpec = Widget['spec'] & {
  minAvailable?: number;
  tuning?: Record<string, number>;
  metrics?: {enabled?: boolean; port?: number};
  login?: {user?: string; realm?: string};
};

const budgetType = {plural: 'poddisruptionbudgets', apiVersion: 'policy/v1', namespaced: true} as ResourceType;

/** For a Widget with many more fields. Each is a key of the ConfigMap, and `minAvailable` goes into a budget. */
export class ManyFieldsController extends WidgetController {
  protected override readonly reloadMs = 0;

  protected override desiredData(widget: Widget, secret: Secret | undefined) {
    const {tuning = {}, metrics, minAvailable: _, ...rest} = widget.spec as LargeSpec;
    const all = {...rest, ...tuning, ...(metrics?.enabled && {metrics})};
    const texts = Object.entries(all).map(([key, value]) => [key, JSON.stringify(value)]);
    return {...(Object.fromEntries(texts) as Record<string, string>), ...super.desiredData(widget, secret)};
  }

  protected minAvailableFor({minAvailable = 1}: LargeSpec) {
    return minAvailable;
  }

  protected override async sync(widget: Widget) {
    const {name, namespace} = widget.metadata;
    const body = {
      apiVersion: 'policy/v1',
      kind: 'PodDisruptionBudget',
      metadata: {name, ownerReferences: [referenceTo(widget)]},
      spec: {minAvailable: this.minAvailableFor(widget.spec)},
    };
    const query = {fieldManager: 'widgets', force: 'true'};
    const contentType = 'application/apply-patch+yaml';
    await this.cluster.request('PATCH', pathOf(budgetType, namespace, name), {body, query, contentType});
    await super.sync(widget);
  }
}
