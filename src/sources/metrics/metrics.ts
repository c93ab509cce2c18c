import {hasCode} from '../../kube/api-error.js';
import {UserError} from '../../user-error.js';
import type {OpenSource, SourceContext} from '../source.js';
import {Counters, parseScrape, type Scrape} from './counters.js';

const SOURCE = {type: 'source', name: 'metrics', coverage: 'aggregate'} as const;
/** A reading is megabytes long. Between the first and the last, it only limits what a restart would lose. */
const POLL_MS = 30_000;
/** Nobody asked for this source, so it mustn't hold the run up for long. */
const TIMEOUT_MS = 10_000;
const MOVED = 'The metrics leave out part of the run: the API server restarted, or another replica answered.';

/** Records how the API server's own counters of 409s rise. */
export async function openMetrics(context: SourceContext): Promise<OpenSource | undefined> {
  const {history, signal} = context;
  const since = Date.now();
  const first = await scrape(context);
  if (typeof first === 'string') return void history.append({...SOURCE, unavailable: first});
  history.append(SOURCE);
  const counters = new Counters(first, since);
  let {startedAt} = first;

  /** Gives the reason if it fails. The next reading makes up for that. */
  async function poll(): Promise<string | undefined> {
    const reading = await scrape(context);
    if (typeof reading === 'string') return reading;
    if (reading.startedAt !== startedAt) history.append({type: 'limit', message: MOVED});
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
