import {createHash} from 'node:crypto';
import type {V1Container} from '@kubernetes/client-node/dist/gen/models/V1Container.js';
import type {V1PodSpec} from '@kubernetes/client-node/dist/gen/models/V1PodSpec.js';
import type {JsonMap, KubeObject} from '../model/object.js';
import {SANDBOX_HOST_IP} from '../model/sandbox-addresses.js';
import {KEY_PREFIX} from '../model/tool.js';
import {isUnpullable} from '../model/unstartable.js';

/** Lets a manifest choose what becomes of its Pod. */
export const PHASE_ANNOTATION = `${KEY_PREFIX}phase`;

const PHASES = ['Pending', 'Running', 'Succeeded', 'Failed'] as const;
type Phase = (typeof PHASES)[number];
type ContainerState = Phase | 'PodInitializing' | 'ImagePullBackOff';

export interface Pod extends KubeObject {
  metadata: KubeObject['metadata'] & {deletionGracePeriodSeconds?: number};
  spec: V1PodSpec;
  status?: {phase?: string; conditions?: {type: string; status: string}[]};
}

export function hasEnded(pod: Pod): boolean {
  return pod.status?.phase === 'Succeeded' || pod.status?.phase === 'Failed';
}

/** A Pod that is meant to run for ever runs; one that is meant to finish, as a Job's is, has finished. */
export function phaseFor(pod: Pod): Phase {
  const chosen = PHASES.find((phase) => phase === pod.metadata.annotations?.[PHASE_ANNOTATION]);
  return chosen ?? ((pod.spec.restartPolicy ?? 'Always') === 'Always' ? 'Running' : 'Succeeded');
}

/** What the scheduler reports of a Pod that fits no node. */
export function unschedulableStatus({metadata}: Pod, why: string): JsonMap {
  const condition = {
    type: 'PodScheduled',
    status: 'False',
    reason: 'Unschedulable',
    message: `0/1 nodes are available: 1 ${why}.`,
    observedGeneration: metadata.generation,
    lastTransitionTime: metadata.creationTimestamp,
  };
  return {conditions: [condition]};
}

/**
 * What a kubelet would report of a Pod that is headed for `wanted`. It depends on nothing but the arguments, so equal
 * Pods get equal statuses.
 */
export function podStatus(pod: Pod, wanted: Phase, ip: string): JsonMap {
  const {containers, initContainers} = pod.spec;
  const time = pod.metadata.creationTimestamp;
  // A Pod whose image is changed in place stays Running, and its init containers don't run again.
  const hasStarted = pod.status?.phase === 'Running';
  const cannotPull = (container: V1Container): boolean => wanted !== 'Failed' && isUnpullable(container);
  const blockedInit = hasStarted ? -1 : (initContainers ?? []).findIndex(cannotPull);
  const isInitialized = blockedInit < 0;
  const isBlocked = !isInitialized || [...containers, ...(initContainers ?? []).filter(isSidecar)].some(cannotPull);
  const phase = isBlocked ? (hasStarted ? 'Running' : 'Pending') : wanted;
  const running = phase === 'Running' && !isBlocked;
  const gatesOpen = (pod.spec.readinessGates ?? []).every(({conditionType}) =>
    pod.status?.conditions?.some(({type, status}) => type === conditionType && status === 'True'),
  );
  const reasonFor = (type: string): string | null => {
    if (isBlocked) return type === 'Initialized' ? 'ContainersNotInitialized' : 'ContainersNotReady';
    return phase === 'Succeeded' ? 'PodCompleted' : null;
  };
  const condition = (type: string, holds: boolean) => ({
    type,
    status: holds ? 'True' : 'False',
    // Conditions are merged, so it takes a null to remove an earlier reason.
    reason: holds ? null : reasonFor(type),
    observedGeneration: pod.metadata.generation,
    lastTransitionTime: time,
  });
  const stateOf = (container: V1Container): ContainerState => {
    if (!isInitialized) return 'PodInitializing';
    return cannotPull(container) ? 'ImagePullBackOff' : wanted;
  };
  const initStatus = (container: V1Container, index: number): JsonMap => {
    if (!isInitialized && index >= blockedInit)
      return containerStatus(pod, container, index === blockedInit ? 'ImagePullBackOff' : 'PodInitializing');
    if (isSidecar(container)) return containerStatus(pod, container, isInitialized ? stateOf(container) : 'Running');
    return {...containerStatus(pod, container, 'Succeeded'), ready: true};
  };
  return {
    phase,
    observedGeneration: pod.metadata.generation,
    startTime: time,
    hostIP: SANDBOX_HOST_IP,
    hostIPs: [{ip: SANDBOX_HOST_IP}],
    podIP: ip,
    podIPs: [{ip}],
    conditions: [
      condition('PodScheduled', true),
      condition('PodReadyToStartContainers', running || isBlocked),
      condition('Initialized', isInitialized),
      condition('Ready', running && gatesOpen),
      condition('ContainersReady', running),
    ],
    containerStatuses: containers.map((container) => containerStatus(pod, container, stateOf(container))),
    initContainerStatuses: initContainers?.map(initStatus),
  };
}

function isSidecar({restartPolicy}: V1Container): boolean {
  return restartPolicy === 'Always';
}

function containerStatus({metadata}: Pod, {name, image = '', resources}: V1Container, state: ContainerState): JsonMap {
  const time = metadata.creationTimestamp;
  const ended = (exitCode: number, reason: string) => ({
    terminated: {exitCode, reason, startedAt: time, finishedAt: time},
  });
  const states = {
    Pending: {waiting: {reason: 'ContainerCreating'}},
    PodInitializing: {waiting: {reason: 'PodInitializing'}},
    ImagePullBackOff: {waiting: {reason: 'ImagePullBackOff', message: `Back-off pulling image "${image}"`}},
    Running: {running: {startedAt: time}},
    Succeeded: ended(0, 'Completed'),
    Failed: ended(1, 'Error'),
  };
  const isWaiting = 'waiting' in states[state];
  return {
    name,
    image,
    imageID: isWaiting ? '' : imageId(image),
    containerID: isWaiting ? undefined : `containerd://${sha256(`${metadata.uid} ${name} ${image}`)}`,
    resources: resources as JsonMap | undefined,
    ready: state === 'Running',
    started: state === 'Running',
    restartCount: 0,
    state: states[state],
  };
}

/** The image's own digest if it names one, else a digest that is the same for every Pod with that image. */
function imageId(image: string): string {
  const [reference = '', digest = `sha256:${sha256(image)}`] = image.split('@');
  return `${reference.replace(/:[^:/]*$/, '')}@${digest}`;
}

function sha256(text: string): string {
  return createHash('sha256').update(text).digest('hex');
}
