import {kindKeyOf, type KubeObject} from '../model/object.js';
import {valueAt} from '../model/path.js';
import {conditionOf, isTrue} from './conditions.js';

/** Documented behaviour of a built-in kind that would otherwise look like a fault. */
export interface KnownKind {
  /** Fields that record the object's update history. A difference in them is harmless residue. */
  history?: string[];
  /** Fields that the cluster fills in, differently each time. A copy must not carry them, and they aren't compared. */
  assigned?: string[];
  /** Fields that depend on objects outside the tree, and so change with no visible input. */
  shared?: string[];
  /** Fields whose changes are not applied to existing children. */
  creationOnly?: string[];
  /** Kinds of children that it leaves behind on purpose. */
  retains?: string[];
  /** Its children run once, and it doesn't replace them. */
  runsOnce?: boolean;
  /** Its name ends in a hash that depends on past collisions. */
  hashedName?: boolean;
  /** No controller is expected to undo an edit to it. */
  unenforced?: boolean;
  inactive?: (object: KubeObject) => boolean;
}

const annotation = (key: string): string => `metadata.annotations[${JSON.stringify(key)}]`;
const label = (key: string): string => `metadata.labels[${JSON.stringify(key)}]`;
const JOB_LABELS = ['controller-uid', 'batch.kubernetes.io/controller-uid', 'job-name', 'batch.kubernetes.io/job-name'];
/** What the binder, the scheduler and a storage driver note on a claim. Which of them it gets depends on timing. */
const CLAIM_ANNOTATIONS = [
  'pv.kubernetes.io/bind-completed',
  'pv.kubernetes.io/bound-by-controller',
  'volume.beta.kubernetes.io/storage-provisioner',
  'volume.kubernetes.io/storage-provisioner',
  'volume.kubernetes.io/storage-resizer',
  'volume.kubernetes.io/selected-node',
];

const KINDS: Record<string, KnownKind> = {
  'apps/Deployment': {
    history: [annotation('deployment.kubernetes.io/revision'), 'status.collisionCount'],
  },
  'apps/ReplicaSet': {
    history: [
      ...['revision', 'revision-history', 'desired-replicas', 'max-replicas'].map((name) =>
        annotation(`deployment.kubernetes.io/${name}`),
      ),
      label('pod-template-hash'),
      'spec.selector.matchLabels.pod-template-hash',
      `spec.template.${label('pod-template-hash')}`,
    ],
    creationOnly: ['spec.template'],
    hashedName: true,
  },
  '/ReplicationController': {creationOnly: ['spec.template']},
  'apps/StatefulSet': {
    history: ['status.collisionCount', 'status.currentRevision', 'status.updateRevision', 'status.currentReplicas'],
    retains: ['PersistentVolumeClaim'],
  },
  'apps/DaemonSet': {
    history: [annotation('deprecated.daemonset.template.generation'), 'status.collisionCount'],
  },
  'apps/ControllerRevision': {hashedName: true, inactive: () => true},
  'batch/Job': {
    history: ['failed', 'succeeded', 'terminating', 'conditions', 'uncountedTerminatedPods'].map(
      (field) => `status.${field}`,
    ),
    assigned: ['spec.selector', ...JOB_LABELS.flatMap((key) => [label(key), `spec.template.${label(key)}`])],
    creationOnly: ['spec.template'],
    inactive: (job) => ['Complete', 'Failed'].some((type) => isTrue(conditionOf(job, type))),
  },
  'batch/CronJob': {history: ['status'], creationOnly: ['spec.jobTemplate'], runsOnce: true},
  '/Pod': {
    history: ['pod-template-hash', 'controller-revision-hash', 'pod-template-generation'].map(label),
    assigned: ['spec.nodeName', 'status'],
    unenforced: true,
    inactive: (pod) => ['Succeeded', 'Failed'].includes(valueAt(pod, ['status', 'phase']) as string),
  },
  '/Service': {
    assigned: ['spec.healthCheckNodePort', 'status.loadBalancer'],
  },
  '/PersistentVolumeClaim': {
    assigned: ['spec.volumeName', 'status', ...CLAIM_ANNOTATIONS.map(annotation)],
    unenforced: true,
  },
  '/ResourceQuota': {shared: ['status.used']},
  'policy/PodDisruptionBudget': {shared: ['status']},
  'autoscaling/HorizontalPodAutoscaler': {shared: ['status'], assigned: ['status']},
};

export function knownKind(object: KubeObject): KnownKind {
  return KINDS[kindKeyOf(object)] ?? {};
}

/** Whether a leftover does nothing: it has finished, is scaled to zero, or is only a record. */
export function isInactive(object: KubeObject): boolean {
  return knownKind(object).inactive?.(object) ?? valueAt(object, ['spec', 'replicas']) === 0;
}
