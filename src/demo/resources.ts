import type {KubeObject} from '../model/object.js';
import type {ResourceType} from '../kube/cluster.js';

export interface Condition {
  type: string;
  status: 'True' | 'False' | 'Unknown';
  reason: string;
  message: string;
  lastTransitionTime: string;
}

export interface WidgetStatus {
  observedGeneration?: number;
  conditions?: Condition[];
  [field: string]: unknown;
}

export interface Widget extends KubeObject {
  spec: {size: number; color: string; note?: string; settings?: Record<string, string>; secretName?: string};
  status?: WidgetStatus;
}

export interface ConfigMap extends KubeObject {
  data?: Record<string, string>;
}

export interface Secret extends KubeObject {
  data?: Record<string, string>;
}

const verbs = ['get', 'list', 'watch', 'create', 'update', 'patch', 'delete'];

export const widgetType: ResourceType = {
  resource: 'widgets.example.com',
  plural: 'widgets',
  apiVersion: 'example.com/v1',
  kind: 'Widget',
  namespaced: true,
  verbs,
};

export const configMapType = coreType('ConfigMap', 'configmaps');
export const secretType = coreType('Secret', 'secrets');

function coreType(kind: string, plural: string): ResourceType {
  return {resource: plural, plural, apiVersion: 'v1', kind, namespaced: true, verbs};
}
