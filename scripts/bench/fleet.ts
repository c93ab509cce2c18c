import type {KubeObject} from '../../src/model/object.js';
import {startSandbox} from '../../src/sandbox/sandbox.js';
import type {Rig} from './benchmark.js';

export const DEPLOYMENTS = '/apis/apps/v1/namespaces/default/deployments';
const WRITERS = 4;

/** Deployments of about 3 KB on a control plane with no controllers, so that each change is one of ours. */
export async function startFleet(rig: Rig, size: number) {
  const sandbox = await startSandbox({controllers: 'none'});
  rig.defer(() => sandbox.stop());
  const {cluster, kubeconfig} = sandbox;
  const objects: KubeObject[] = [];
  let changes = 0;

  /** A user's update and its controller's answer take turns. */
  async function change(index: number) {
    const {metadata, spec, status} = objects[index] as any;
    const answers = status.observedGeneration !== metadata.generation;
    const replicas = answers ? spec.replicas : (spec.replicas % 5) + 1;
    const body = {
      ...objects[index],
      spec: {...spec, replicas},
      status: answers ? statusOf(metadata.generation, replicas) : status,
    };
    const path = `${DEPLOYMENTS}/${metadata.name}${answers ? '/status' : ''}`;
    const query = {fieldManager: answers ? 'controller' : 'user'};
    objects[index] = await cluster.request('PUT', path, {body, query});
  }

  /** Each writer has objects of its own, so no write conflicts. */
  async function spread(from: number, total: number, write: (index: number) => Promise<unknown>) {
    const work = async (_: unknown, writer: number) => {
      for (let at = from; at < from + total; at++) if ((at % size) % WRITERS === writer) await write(at % size);
    };
    await Promise.all(Array.from({length: WRITERS}, work));
  }

  await spread(0, size, async (index) => {
    const query = {fieldManager: 'user'};
    objects[index] = await cluster.request('POST', DEPLOYMENTS, {body: deployment(`app-${index}`), query});
    await change(index);
  });
  return {
    cluster,
    kubeconfig,
    auditLog: sandbox.auditLog,
    bytes: JSON.stringify(objects[0]).length,
    /** Goes round the objects. */
    async change(total: number) {
      await spread(changes, total, change);
      changes += total;
    },
  };
}

export function deployment(name: string) {
  const labels = {app: name};
  const container = {
    name: 'web',
    image: 'example.invalid/web:1',
    ports: [{name: 'http', containerPort: 8080}],
    env: ['MODE', 'REGION', 'LEVEL'].map((key) => ({name: key, value: key.toLowerCase()})),
  };
  return {
    metadata: {name, labels},
    spec: {
      replicas: 1,
      selector: {matchLabels: labels},
      template: {metadata: {labels}, spec: {containers: [container]}},
    },
  };
}

export function statusOf(observedGeneration: number, replicas: number) {
  const conditions = [
    {type: 'Available', status: 'True', reason: 'MinimumReplicasAvailable'},
    {type: 'Progressing', status: 'True', reason: 'NewReplicaSetAvailable'},
  ];
  const counts = {replicas, updatedReplicas: replicas, readyReplicas: replicas, availableReplicas: replicas};
  return {observedGeneration, ...counts, conditions};
}
