import {setTimeout as sleep} from 'node:timers/promises';
import type {Cluster} from '../../../src/kube/cluster.js';

const ROUND_MS = 250;
const MOST_ROUNDS = 720;

/**
 * Until the signal aborts: a fight over the ConfigMap `fought`, a loop on `looped`, a create of `Stuck` that is refused,
 * and steady progress on `counted`, which is no fault.
 */
export async function misbehave(cluster: Cluster, namespace: string, signal: AbortSignal) {
  const path = `/api/v1/namespaces/${namespace}/configmaps`;
  const set = (name: string, fieldManager: string, data: object) =>
    cluster.request('PATCH', `${path}/${name}`, {query: {fieldManager}, body: {data}});
  const createStuck = async () => {
    const request = await cluster.open('POST', path, {'content-type': 'application/json', 'user-agent': 'maker/v1'});
    await new Promise((resolve, reject) => {
      request.on('error', reject).on('response', (reply) => reply.resume().on('end', resolve));
      request.end(JSON.stringify({metadata: {name: 'Stuck'}}));
    });
  };
  for (const name of ['fought', 'looped', 'counted'])
    await cluster.request('POST', path, {body: {metadata: {name}, data: {a: 'b'}}});
  for (let round = 0; round < MOST_ROUNDS && !signal.aborted; round++, await sleep(ROUND_MS)) {
    await set('fought', round % 2 ? 'scaler' : 'syncer', {replicas: String(round % 2)});
    await set('looped', 'looper', {checked: new Date().toISOString()});
    if (round % 4 === 0) await set('counted', 'worker', {done: String(round)});
    if (round % 2 === 0) await createStuck();
  }
}
