import type {Cluster} from './cluster.js';
import {networkError, send} from './reply.js';

const TIMEOUT_MS = 30_000;

/** The API server's clock, in epoch milliseconds and to the second. Objects' timestamps use it, and ours may differ. */
export async function serverTime(cluster: Cluster): Promise<number> {
  const request = await cluster.open('GET', '/version', {});
  request.setTimeout(TIMEOUT_MS, () => request.destroy(new Error('it did not answer')));
  const response = await send(request).catch((error: unknown) => {
    throw networkError(error, cluster.server);
  });
  response.on('error', () => {}).resume();
  return Date.parse(response.headers.date ?? '') || Date.now();
}
