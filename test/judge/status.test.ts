import fc from 'fast-check';
import {expect, it} from 'vitest';
import {statusOf} from '../../src/judge/status.js';

const widget = (status: object, metadata = {}) => ({
  apiVersion: 'example.com/v1',
  kind: 'Widget',
  metadata: {name: 'a', generation: 2, ...metadata},
  status,
});
const is = (type: string, status = 'True', observedGeneration?: number) => ({type, status, observedGeneration});

it.each([
  [{}, 'silent'],
  [{replicas: 0, conditions: []}, 'silent'],
  [{url: 'x'}, 'opaque'],
  [{observedGeneration: -1}, 'opaque'],
  [{observedGeneration: '7d9f8'}, 'opaque'],
  [{observedGeneration: '2'}, 'opaque'],
  [{observedGeneration: '1'}, 'behind'],
  [{observedGeneration: 1, conditions: [is('Ready')]}, 'behind'],
  [{conditions: [is('Ready', 'True', 1), is('Accepted', 'True', 2)]}, 'behind'],
  [{conditions: [is('Ready', 'True', 2), is('Initialized', 'True', 1)]}, 'current'],
  [{observedGeneration: 2, conditions: [is('Ready', 'Unknown')]}, 'progressing'],
  [{conditions: [is('Ready'), is('Synced', 'False')]}, 'progressing'],
  [{conditions: [is('Ready'), is('Reconciling')]}, 'progressing'],
  [{conditions: [is('Ready'), is('Stalled')]}, 'stalled'],
  [{phase: 'Failed'}, 'stalled'],
  [{phase: 'Running'}, 'current'],
  [{observedGeneration: 2, conditions: [is('ReconcileSuccess', 'False')]}, 'progressing'],
  [{conditions: [is('Ready'), is('StorageReady', 'False')]}, 'progressing'],
  [{conditions: [is('Ready'), is('BackupReady', 'Unknown'), is('UpgradeAvailable', 'False')]}, 'current'],
  [{conditions: [is('Ready'), {...is('BackupReady', 'False'), reason: 'NotConfigured'}]}, 'current'],
  [{conditions: [is('Available'), is('Degraded')]}, 'stalled'],
  [{conditions: [is('Available'), is('InvalidSpec')]}, 'stalled'],
  [{conditions: [is('Ready'), is('NoWarnings', 'False'), is('NoError'), is('NotReady', 'False')]}, 'current'],
  [{observedGeneration: 2, conditions: [is('Progressing')]}, 'progressing'],
  [{observedGeneration: 2, conditions: [{...is('Progressing'), reason: 'RolloutComplete'}]}, 'opaque'],
  [{conditions: [is('Progressing'), is('Available')]}, 'current'],
  [{stage: 'error'}, 'stalled'],
  [{phase: 'Running', health: 'red'}, 'stalled'],
  [{phase: 'Pending', conditions: [is('Ready')]}, 'progressing'],
  [{observedGeneration: 2, errorMessage: 'no such user'}, 'stalled'],
])('a custom status of %j is %s', (status, state) => {
  expect(statusOf(widget(status)).state).toBe(state);
});

it.each([
  ['apps/v1', 'Deployment', {replicas: 2}, {replicas: 2, updatedReplicas: 2, availableReplicas: 2}, 'current'],
  ['apps/v1', 'Deployment', {replicas: 2}, {replicas: 3, updatedReplicas: 2, availableReplicas: 2}, 'progressing'],
  ['apps/v1', 'Deployment', {replicas: 0}, {observedGeneration: 2}, 'current'],
  ['apps/v1', 'StatefulSet', {replicas: 2}, {replicas: 2, readyReplicas: 2, updatedReplicas: 1}, 'progressing'],
  [
    'apps/v1',
    'StatefulSet',
    {replicas: 2, updateStrategy: {rollingUpdate: {partition: 1}}},
    {replicas: 2, readyReplicas: 2},
    'progressing',
  ],
  ['batch/v1', 'Job', {parallelism: 1}, {active: 1, ready: 1, failed: 1}, 'current'],
  ['batch/v1', 'Job', {parallelism: 1}, {conditions: [is('Failed')]}, 'stalled'],
  ['v1', 'ResourceQuota', {hard: {pods: '2'}}, {hard: {pods: '1'}}, 'behind'],
  ['v1', 'Pod', {}, {phase: 'Running'}, 'progressing'],
])('%s %s with %j and %j is %s', (apiVersion, kind, spec, status, state) => {
  expect(statusOf({...widget(status), apiVersion, kind, spec}).state).toBe(state);
});

const because = (type: string, status: string, reason: string) => ({type, status, reason});
const parent = (...conditions: object[]) => ({parents: [{conditions}]});

it.each([
  [{conditions: [is('Available'), because('Progressing', 'False', 'ProgressDeadlineExceeded')]}, 'stalled'],
  [{observedGeneration: 2, updateStatus: 'failed'}, 'stalled'],
  [{conditions: [is('Available')], backupStatus: 'failed'}, 'in doubt'],
  [{observedGeneration: 2, healthy: false}, 'progressing'],
  [{phase: 'Running', conditions: [is('PodsHealthy', 'False')]}, 'progressing'],
  [parent(is('Accepted', 'True', 2), is('ResolvedRefs', 'True', 2)), 'current'],
  [parent(is('Accepted', 'True', 2), because('ResolvedRefs', 'False', 'InvalidKind')), 'progressing'],
  [parent(is('Accepted', 'True', 1)), 'in doubt'],
  [{replicas: 3, readyReplicas: 3}, 'current'],
  [{phase: 'Running', replicas: 3, readyReplicas: 2}, 'in doubt'],
  [{conditions: [is('Ready')], members: [{state: 'Failed'}]}, 'in doubt'],
  [{conditions: [is('Ready')], history: [{state: 'Failed'}], lastError: '', upgradeAvailable: false}, 'current'],
  [{conditions: [is('Ready'), is('Paused')]}, 'in doubt'],
  [{phase: 'Running', lastError: 'no route'}, 'in doubt'],
  [{phase: 'Running', message: 'Error: no route'}, 'in doubt'],
  [{phase: 'Running', notReadyReplicas: 2}, 'in doubt'],
  [{phase: 'ImagePullBackOff', conditions: [is('Reconciled')]}, 'in doubt'],
  [{phase: 'Running', conditions: {Ready: {status: 'False'}}}, 'progressing'],
  [{conditions: [is('Ready', 'true')], availableIPs: 200, totalIPs: 256}, 'current'],
  [{phase: 'Sideways', members: [{ready: true}]}, 'opaque'],
  [{conditions: [is('example.com/app-ready')]}, 'current'],
])('reads all of %j as %s', (status, expected) => {
  const {state, doubt} = statusOf(widget(status));
  expect(doubt ? 'in doubt' : state).toBe(expected);
});

it.each([
  ['v1', 'Service', {type: 'LoadBalancer'}, {loadBalancer: {}}, {loadBalancer: {ingress: [{ip: '192.0.2.1'}]}}],
  ['networking.k8s.io/v1', 'Ingress', {}, {}, {loadBalancer: {ingress: [{hostname: 'a'}]}}],
  ['v1', 'PersistentVolumeClaim', {}, {phase: 'Pending'}, {phase: 'Bound'}],
  [
    'policy/v1',
    'PodDisruptionBudget',
    {},
    {desiredHealthy: 2, currentHealthy: 1},
    {desiredHealthy: 2, currentHealthy: 2},
  ],
  [
    'autoscaling/v2',
    'HorizontalPodAutoscaler',
    {},
    {conditions: [is('ScalingActive', 'False')]},
    {conditions: [is('ScalingActive')]},
  ],
  [
    'gateway.networking.k8s.io/v1',
    'Gateway',
    {},
    {conditions: [is('Accepted')]},
    {conditions: [is('Accepted'), is('Programmed')]},
  ],
  ['example.com/v1', 'Backup', {}, {phase: 'Running'}, {phase: 'Completed'}],
])('knows when %s %s is done', (apiVersion, kind, spec, unfinished, finished) => {
  const isDone = (status: object) => {
    const {state, doubt} = statusOf({...widget(status), apiVersion, kind, spec});
    return state === 'current' && !doubt;
  };
  expect([unfinished, finished].map(isDone)).toEqual([false, true]);
});

it('never lets a sign of health hide a sign of trouble', () => {
  const healthy = fc.subarray([is('Available'), is('Synced'), is('Accepted'), is('DatabaseReady')]);
  const trouble = fc.constantFrom(is('Degraded'), is('NotReady'), is('Valid', 'False'), is('SyncFailed'));
  fc.assert(
    fc.property(healthy, trouble, fc.nat(4), (conditions, bad, place) => {
      const status = {observedGeneration: 2, phase: 'Ready', conditions: conditions.toSpliced(place, 0, bad)};
      expect(statusOf(widget(status)).state).not.toBe('current');
    }),
    {seed: 1},
  );
});

it('puts deletion first, a declared condition before Ready, and no trust in defaults', () => {
  const ready = {conditions: [is('Ready')]};
  expect(statusOf(widget(ready, {deletionTimestamp: 'now'})).state).toBe('terminating');
  expect(statusOf(widget(ready), 'Serving').state).toBe('progressing');
  expect(statusOf(widget(ready, {managedFields: [{fieldsV1: {'f:spec': {}}}]})).state).toBe('silent');
});
