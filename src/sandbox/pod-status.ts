import {createHash} from 'node:crypto';
import type {V1Container} from '@kubernetes/client-node/dist/gen/models/V1Container.js';
import type {V1PodSpec} from '@kubernetes/client-node/dist/gen/models/V1PodSpec.js';
import type {JsonMap, KubeObject} from '../model/object.js';
import {SANDBOX_HOST_IP} from '../model/sandbox-addresses.js';
import {KEY_PREFIX} from '../model/tool.js';

/** Lets a manifest choose what becomes of its Pod. */
export const PHASE_ANNOTATION = `${KEY_PREFIX}phase`;

const PHASES = ['Pending', 'Running', 'Succeeded', 'Failed'] as const;
export type Phase = (typeof PHASES)[number];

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

/** What a kubelet would report. It depends on nothing but the arguments, so equal Pods get equal statuses. */
export function podStatus(pod: Pod, phase: Phase, ip: string): JsonMap {
  const time = pod.metadata.creationTimestamp;
  const running = phase === 'Running';
  const gatesOpen = (pod.spec.readinessGates ?? []).every(({conditionType}) =>
    pod.status?.conditions?.some(({type, status}) => type === conditionType && status === 'True'),
  );
  const condition = (type: string, holds: boolean) => ({
    type,
    status: holds ? 'True' : 'False',
    reason: !holds && phase === 'Succeeded' ? 'PodCompleted' : undefined,
    observedGeneration: pod.metadata.generation,
    lastTransitionTime: time,
  });
  const ended = (exitCode: number, reason: string) => ({
    terminated: {exitCode, reason, startedAt: time, finishedAt: time},
  });
  const states = {
    Pending: {waiting: {reason: 'ContainerCreating'}},
    Running: {running: {startedAt: time}},
    Succeeded: ended(0, 'Completed'),
    Failed: ended(1, 'Error'),
  };
  const containerStatus = ({name, image = '', resources}: V1Container, state: Phase) => ({
    name,
    image,
    imageID: state === 'Pending' ? '' : imageId(image),
    containerID: state === 'Pending' ? undefined : `containerd://${sha256(`${pod.metadata.uid} ${name} ${image}`)}`,
    resources: resources as JsonMap | undefined,
    ready: state === 'Running',
    started: state === 'Running',
    restartCount: 0,
    state: states[state],
  });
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
      condition('PodReadyToStartContainers', running),
      condition('Initialized', true),
      condition('Ready', running && gatesOpen),
      condition('ContainersReady', running),
    ],
    containerStatuses: pod.spec.containers.map((container) => containerStatus(container, phase)),
    initContainerStatuses: pod.spec.initContainers?.map((container) =>
      container.restartPolicy === 'Always'
        ? containerStatus(container, phase)
        : {...containerStatus(container, 'Succeeded'), ready: true},
    ),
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
