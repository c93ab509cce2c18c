import {kindKeyOf, type KubeObject} from '../../model/object.js';
import type {Status} from '../status-type.js';
import * as builtIn from './built-in.js';

/** How to read the status of one kind. Any other is read by its words: see signs.ts. */
interface HealthRule {
  /** Replaces the reading by words. Gives undefined once the kind's controller has nothing left to do. */
  status?: (object: KubeObject) => Status | undefined;
  /** These must be there, and be true. */
  conditions?: string[];
  /** What it still waits for, through no controller's fault. */
  awaits?: (object: KubeObject) => string | undefined;
  /** It takes effect once it is stored, and no controller reports on it. */
  isPassive?: boolean;
}

const done = (): undefined => undefined;
const passive = (group: string, kinds: string): Record<string, HealthRule> =>
  Object.fromEntries(kinds.split(' ').map((kind) => [`${group}/${kind}`, {isPassive: true}]));

const RULES: Record<string, HealthRule> = {
  'apps/Deployment': {status: builtIn.deploymentStatus, awaits: builtIn.pausedDeployment},
  'apps/ReplicaSet': {status: builtIn.replicaSetStatus},
  '/ReplicationController': {status: builtIn.replicaSetStatus},
  'apps/StatefulSet': {status: builtIn.statefulSetStatus},
  'apps/DaemonSet': {status: builtIn.daemonSetStatus},
  'batch/Job': {status: builtIn.jobStatus, awaits: builtIn.unfinishedJob},
  '/Pod': {status: builtIn.podStatus},
  '/ResourceQuota': {status: builtIn.quotaStatus},
  // A claim may wait for its first consumer for ever, and that is no fault of whoever made it.
  '/PersistentVolumeClaim': {status: done, awaits: builtIn.unboundClaim},
  '/Service': {status: done, awaits: builtIn.missingAddress, isPassive: true},
  'networking.k8s.io/Ingress': {status: done, awaits: builtIn.missingAddress},
  'autoscaling/HorizontalPodAutoscaler': {status: done, awaits: builtIn.idleAutoscaler},
  'policy/PodDisruptionBudget': {status: done, awaits: builtIn.unmetBudget},
  'apiextensions.k8s.io/CustomResourceDefinition': {
    conditions: ['NamesAccepted', 'Established'],
    awaits: builtIn.unusableSchema,
  },
  'gateway.networking.k8s.io/Gateway': {conditions: ['Accepted', 'Programmed']},
  'gateway.networking.k8s.io/GatewayClass': {conditions: ['Accepted']},
  'pkg.crossplane.io/Provider': {conditions: ['Installed', 'Healthy']},
  'pkg.crossplane.io/Function': {conditions: ['Installed', 'Healthy']},
  'pkg.crossplane.io/Configuration': {conditions: ['Installed', 'Healthy']},
  ...passive('', 'ConfigMap Secret ServiceAccount Namespace LimitRange Endpoints PodTemplate'),
  ...passive('batch', 'CronJob'),
  ...passive('discovery.k8s.io', 'EndpointSlice'),
  ...passive('rbac.authorization.k8s.io', 'Role RoleBinding ClusterRole ClusterRoleBinding'),
  ...passive('networking.k8s.io', 'NetworkPolicy IngressClass'),
  ...passive('storage.k8s.io', 'StorageClass CSIDriver'),
  ...passive('scheduling.k8s.io', 'PriorityClass'),
  ...passive('node.k8s.io', 'RuntimeClass'),
  ...passive('admissionregistration.k8s.io', 'MutatingWebhookConfiguration ValidatingWebhookConfiguration'),
  ...passive('admissionregistration.k8s.io', 'ValidatingAdmissionPolicy ValidatingAdmissionPolicyBinding'),
  ...passive('gateway.networking.k8s.io', 'ReferenceGrant'),
  ...passive('monitoring.coreos.com', 'ServiceMonitor PodMonitor PrometheusRule Probe'),
  ...passive('networking.istio.io', 'VirtualService DestinationRule Gateway ServiceEntry'),
};

export function healthRuleOf(object: KubeObject): HealthRule {
  return RULES[kindKeyOf(object)] ?? {};
}
