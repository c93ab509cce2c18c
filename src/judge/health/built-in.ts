import {isMap, type KubeObject} from '../../model/object.js';
import {formatPath, valueAt} from '../../model/path.js';
import {conditionOf, isTrue, showCondition} from '../conditions.js';
import type {Status} from '../status-type.js';

// What built-in kinds wait for once their observedGeneration is current. Each gives undefined when that is nothing.

function numberAt(object: KubeObject, ...path: string[]): number {
  const value = valueAt(object, path);
  return typeof value === 'number' ? value : 0;
}

function counts(object: KubeObject, wanted: number, ...fields: string[]): Status | undefined {
  const field = fields.find((name) => numberAt(object, 'status', name) !== wanted);
  if (field === undefined) return undefined;
  const path = `status.${field}`;
  return {state: 'progressing', message: `${path} is ${numberAt(object, 'status', field)}, not ${wanted}`, path};
}

function updatesPods(object: KubeObject): boolean {
  return valueAt(object, ['spec', 'updateStrategy', 'type']) !== 'OnDelete';
}

export function deploymentStatus(object: KubeObject): Status | undefined {
  const progressing = conditionOf(object, 'Progressing');
  if (progressing?.reason === 'ProgressDeadlineExceeded') {
    return {state: 'stalled', message: showCondition(progressing), path: 'status.conditions'};
  }
  return valueAt(object, ['spec', 'paused']) === true ? undefined : rolloutOf(object);
}

function rolloutOf(object: KubeObject): Status | undefined {
  return counts(object, numberAt(object, 'spec', 'replicas'), 'updatedReplicas', 'replicas', 'availableReplicas');
}

export function replicaSetStatus(object: KubeObject): Status | undefined {
  return counts(object, numberAt(object, 'spec', 'replicas'), 'replicas', 'availableReplicas');
}

export function statefulSetStatus(object: KubeObject): Status | undefined {
  const replicas = numberAt(object, 'spec', 'replicas');
  const toUpdate = replicas - numberAt(object, 'spec', 'updateStrategy', 'rollingUpdate', 'partition');
  const isRolling = updatesPods(object) && numberAt(object, 'status', 'updatedReplicas') < toUpdate;
  return (
    counts(object, replicas, 'replicas', 'readyReplicas') ??
    (isRolling ? counts(object, toUpdate, 'updatedReplicas') : undefined)
  );
}

export function daemonSetStatus(object: KubeObject): Status | undefined {
  const updated = updatesPods(object) ? ['updatedNumberScheduled'] : [];
  const wanted = numberAt(object, 'status', 'desiredNumberScheduled');
  return counts(object, wanted, 'currentNumberScheduled', 'numberAvailable', ...updated);
}

/** A Job may run for days, so its controller is done once all of its Pods are running. */
export function jobStatus(object: KubeObject): Status | undefined {
  const failed = conditionOf(object, 'Failed');
  if (isTrue(failed)) return {state: 'stalled', message: showCondition(failed), path: 'status.conditions'};
  if (isTrue(conditionOf(object, 'Complete'))) return undefined;
  if (valueAt(object, ['spec', 'suspend']) === true) return counts(object, 0, 'active');
  const parallelism = numberAt(object, 'spec', 'parallelism');
  const succeeded = numberAt(object, 'status', 'succeeded');
  const completions = numberAt(object, 'spec', 'completions');
  if (completions === 0 && succeeded > 0) return undefined;
  const wanted = completions === 0 ? parallelism : Math.min(parallelism, completions - succeeded);
  return counts(object, wanted, 'active', 'ready');
}

export function podStatus(object: KubeObject): Status | undefined {
  const phase = valueAt(object, ['status', 'phase']);
  if (phase === 'Succeeded' || isTrue(conditionOf(object, 'Ready'))) return undefined;
  if (phase === 'Failed') return {state: 'stalled', message: 'status.phase is Failed', path: 'status.phase'};
  return {state: 'progressing', message: 'it is not Ready', path: 'status.conditions'};
}

export function quotaStatus(object: KubeObject): Status | undefined {
  const [wanted = {}, enforced = {}] = ['spec', 'status'].map((part) => [valueAt(object, [part, 'hard'])].find(isMap));
  const name = Object.keys({...wanted, ...enforced}).find((key) => wanted[key] !== enforced[key]);
  if (name === undefined) return undefined;
  const path = formatPath(['status', 'hard', name]);
  return {state: 'behind', message: `${path} is not yet what the spec says`, path};
}

// What built-in kinds may wait for through no controller's fault. Each gives undefined when that is nothing.

export function pausedDeployment(object: KubeObject): string | undefined {
  if (valueAt(object, ['spec', 'paused']) !== true) return undefined;
  const unfinished = rolloutOf(object);
  return unfinished && `it is paused, and ${unfinished.message}`;
}

export function unfinishedJob(object: KubeObject): string | undefined {
  if (isTrue(conditionOf(object, 'Complete'))) return undefined;
  return valueAt(object, ['spec', 'suspend']) === true ? 'it is suspended' : 'it has not finished';
}

export function missingAddress(object: KubeObject): string | undefined {
  const needsOne = object.kind !== 'Service' || valueAt(object, ['spec', 'type']) === 'LoadBalancer';
  const hasOne = valueAt(object, ['status', 'loadBalancer', 'ingress', 0]) !== undefined;
  return needsOne && !hasOne ? 'its load balancer has no address' : undefined;
}

export function unboundClaim(object: KubeObject): string | undefined {
  return valueAt(object, ['status', 'phase']) === 'Bound' ? undefined : 'it is not bound to a volume';
}

export function idleAutoscaler(object: KubeObject): string | undefined {
  const failing = ['AbleToScale', 'ScalingActive']
    .map((type) => conditionOf(object, type))
    .find((condition) => condition?.status === 'False' && condition.reason !== 'ScalingDisabled');
  return failing && showCondition(failing);
}

export function unmetBudget(object: KubeObject): string | undefined {
  const allowed = conditionOf(object, 'DisruptionAllowed');
  if (allowed?.reason === 'SyncFailed') return showCondition(allowed);
  const [have, wanted] = [numberAt(object, 'status', 'currentHealthy'), numberAt(object, 'status', 'desiredHealthy')];
  return have < wanted ? `status.currentHealthy is ${have}, of ${wanted}` : undefined;
}

export function unusableSchema(object: KubeObject): string | undefined {
  const condition = conditionOf(object, 'NonStructuralSchema');
  return isTrue(condition) ? showCondition(condition) : undefined;
}
