import type {JsonMap, KubeObject} from '../history/object.js';
import {KEY_PREFIX} from '../history/tool.js';

/** Lets a manifest choose what becomes of its Pod. */
export const PHASE_ANNOTATION = `${KEY_PREFIX}phase`;

const PHASES = ['Pending', 'Running', 'Succeeded', 'Failed'] as const;
export type Phase = (typeof PHASES)[number];

interface Container {
  name: string;
  image?: string;
  restartPolicy?: string;
}

export interface Pod extends KubeObject {
  metadata: KubeObject['metadata'] & {deletionGracePeriodSeconds?: number};
  spec: {
    nodeName?: string;
    restartPolicy?: string;
    containers: Container[];
    initContainers?: Container[];
    schedulingGates?: unknown[];
    readinessGates?: {conditionType: string}[];
    affinity?: {
      nodeAffinity?: {
        requiredDuringSchedulingIgnoredDuringExecution?: {
          nodeSelectorTerms?: {matchFields?: {operator: string; values?: string[]}[]}[];
        };
      };
    };
  };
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

/** What a kubelet would report. It depends on nothing but the arguments, so that like Pods end alike. */
export function podStatus(pod: Pod, phase: Phase, ip: string): JsonMap {
  const time = pod.metadata.creationTimestamp;
  const running = phase === 'Running';
  const gatesOpen = (pod.spec.readinessGates ?? []).every(({conditionType}) =>
    pod.status?.conditions?.some(({type, status}) => type === conditionType && status === 'True'),
  );
  const condition = (type: string, holds: boolean) => ({
    type,
    status: holds ? 'True' : 'False',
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
  const containerStatus = ({name, image}: Container, state: Phase) => ({
    name,
    image,
    imageID: '',
    ready: state === 'Running',
    started: state === 'Running',
    restartCount: 0,
    state: states[state],
  });
  return {
    phase,
    observedGeneration: pod.metadata.generation,
    startTime: time,
    podIP: ip,
    podIPs: [{ip}],
    conditions: [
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
