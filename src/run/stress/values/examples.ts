import type {Json} from '../../../model/object.js';

// Valid values of Kubernetes' own types, for where the sample has none. Each holds the number that it is given, so that
// no two are alike. None keeps a Pod from being scheduled or started.

export type Example = (count: number) => Json;

const nameOf = (count: number): string => `extra-${count}`;
const HOSTNAME = 'kubernetes.io/hostname';

export const container: Example = (count) => ({name: nameOf(count), image: `example.invalid/app-${count}:1`});

export const podSpec: Example = (count) => ({containers: [container(count)]});

export const podTemplate: Example = (count) => ({spec: podSpec(count)});

export const serviceSpec: Example = (count) => ({
  sessionAffinity: 'ClientIP',
  sessionAffinityConfig: {clientIP: {timeoutSeconds: 1000 + count}},
});

export const resources: Example = (count) => ({
  requests: {cpu: `${10 + (count % 90)}m`, memory: '64Mi'},
  limits: {cpu: '500m', memory: `${1025 + (count % 1000)}Mi`},
});

export const variable: Example = (count) => ({name: `EXTRA_${count}`, value: nameOf(count)});

export const toleration: Example = (count) => ({
  key: `example.com/${nameOf(count)}`,
  operator: 'Exists',
  effect: 'NoSchedule',
});

export const probe: Example = (count) => ({exec: {command: [nameOf(count)]}, periodSeconds: 11 + (count % 40)});

export const securityContext: Example = (count) => ({runAsUser: 2000 + count});

export const claimSpec: Example = () => ({accessModes: ['ReadWriteOnce'], resources: {requests: {storage: '1Gi'}}});

export const claim: Example = (count) => ({spec: claimSpec(count)});

export const labelSelector: Example = (count) => ({matchLabels: {extra: nameOf(count)}});

export const affinity: Example = (count) => ({
  podAntiAffinity: {
    preferredDuringSchedulingIgnoredDuringExecution: [
      {weight: 1, podAffinityTerm: {topologyKey: HOSTNAME, labelSelector: labelSelector(count)}},
    ],
  },
});

export const spreadConstraint: Example = (count) => ({
  maxSkew: 1,
  topologyKey: `example.com/${nameOf(count)}`,
  whenUnsatisfiable: 'ScheduleAnyway',
});

export const volume: Example = (count) => ({name: nameOf(count), emptyDir: {}});

/** It names no volume, so a child that takes it is refused. That still shows whether it is passed on. */
export const mount: Example = (count) => ({name: nameOf(count), mountPath: `/${nameOf(count)}`});

export const variableSource: Example = (count) => ({configMapRef: {name: nameOf(count), optional: true}});

export const lifecycle: Example = (count) => ({preStop: {exec: {command: [nameOf(count)]}}});

export const dnsConfig: Example = (count) => ({searches: [`${nameOf(count)}.invalid`]});
