import {hasCode} from '../../kube/api-error.js';
import {UserError} from '../../model/user-error.js';
import type {OpenSource, SourceContext} from '../source.js';
import {Counters, parseScrape, type Scrape} from './counters.js';

const SOURCE = {type: 'source', name: 'metrics', coverage: 'aggregate'} as const;
/**
 * A scrape is megabytes long. Those between the first and the last only limit what a restart of the server would lose.
 */
const POLL_MS = 30_000;
/** This source is on by default, so it must not delay the run for long. */
const TIMEOUT_MS = 10_000;
const SERVER_CHANGED = 'The metrics leave out part of the run: the API server restarted, or another replica answered.';

/** Records how the API server's own counters of 409s rise. */
export async function openMetrics(context: SourceContext): Promise<OpenSource | undefined> {
  const {history, signal} = context;
  const since = Date.now();
  const first = await scrape(context);
  if (typeof first === 'string') return void history.append({...SOURCE, unavailable: first});
  history.append(SOURCE);
  const counters = new Counters(first, since);
  let {startedAt} = first;

  /** Returns the reason if it fails. The counters are cumulative, so the next scrape loses nothing. */
  async function poll(): Promise<string | undefined> {
    const reading = await scrape(context);
    if (typeof reading === 'string') return reading;
    if (reading.startedAt !== startedAt) history.append({type: 'limit', message: SERVER_CHANGED});
    startedAt = reading.startedAt;
    const rises = counters.rises(reading);
    if (rises.length > 0) history.append({type: 'metrics', rises});
    return undefined;
  }

  let polling: ReturnType<typeof poll> = Promise.resolve(undefined);
  const timer = setInterval(() => void (polling = polling.then(poll)), POLL_MS);
  return {
    async close() {
      clearInterval(timer);
      const failure = await polling.then(poll);
      if (failure === undefined || signal.aborted) return;
      history.append({type: 'limit', message: `The metrics leave out the end of the run: ${failure}`});
    },
  };
}

/** A reading, or why there is none. */
async function scrape({cluster, signal}: SourceContext): Promise<Scrape | string> {
  const timeout = AbortSignal.timeout(TIMEOUT_MS);
  try {
    const options = {accept: 'text/plain, */*', signal: AbortSignal.any([signal, timeout])};
    const text = await cluster.request<unknown>('GET', '/metrics', options);
    return parseScrape(typeof text === 'string' ? text : '') ?? "/metrics doesn't have apiserver_request_total.";
  } catch (error) {
    if (signal.aborted) return 'the run was interrupted.';
    if (timeout.aborted) return `/metrics did not answer within ${TIMEOUT_MS / 1000}s.`;
    if (hasCode(error, 403)) return 'reading it needs "get" on the non-resource URL /metrics, in a ClusterRole.';
    if (error instanceof UserError) return `/metrics can't be read: ${error.message}`;
    throw error;
  }
}
