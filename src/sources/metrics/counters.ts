import type {MetricsSeen} from '../../model/entry.js';

type Rise = MetricsSeen['rises'][number];

/** One reading of `/metrics`. */
export interface Scrape {
  /** When the API server's process started, in epoch seconds. It distinguishes replicas and restarts. */
  startedAt?: number;
  /** By the series' labels. */
  conflicts: Map<string, Rise>;
}

const VERBS: Record<string, string> = {POST: 'create', PUT: 'update', APPLY: 'patch'};

/** Undefined if the text is not an API server's metrics. */
export function parseScrape(text: string): Scrape | undefined {
  if (!text.includes('apiserver_request_total')) return undefined;
  const conflicts = new Map<string, Rise>();
  for (const [, series = '', value] of text.matchAll(/^apiserver_request_total\{(.*\bcode="409".*)\} (\S+)/gm)) {
    const labels = new Map([...series.matchAll(/(\w+)="([^"]*)"/g)].map(([, key, label]) => [key, label]));
    if (labels.get('dry_run') || !Number.isFinite(Number(value))) continue;
    const [verb = '', subresource] = [labels.get('verb'), labels.get('subresource')];
    conflicts.set(series, {
      resource: [labels.get('resource'), labels.get('group')].filter(Boolean).join('.'),
      ...(subresource && {subresource}),
      verb: VERBS[verb] ?? verb.toLowerCase(),
      count: Number(value),
    });
  }
  const started = /^process_start_time_seconds (\S+)/m.exec(text)?.[1];
  return {startedAt: started === undefined ? undefined : Number(started), conflicts};
}

/** Turns scrapes into increases, even across restarts and a load balancer that switches replicas. */
export class Counters {
  readonly #last = new Map<number | undefined, Scrape>();

  /** `since` is when the first reading was taken, in epoch milliseconds. */
  constructor(
    first: Scrape,
    private readonly since: number,
  ) {
    this.#last.set(first.startedAt, first);
  }

  rises(now: Scrape): Rise[] {
    const last = this.#last.get(now.startedAt);
    this.#last.set(now.startedAt, now);
    // A replica that is older than the run counted most of its 409s before it.
    if (!last && (now.startedAt ?? 0) * 1000 < this.since) return [];
    const reset = [...(last?.conflicts ?? [])].some(([key, {count}]) => (now.conflicts.get(key)?.count ?? 0) < count);
    const before = reset ? undefined : last?.conflicts;
    return [...now.conflicts]
      .map(([key, total]) => ({...total, count: total.count - (before?.get(key)?.count ?? 0)}))
      .filter(({count}) => count > 0);
  }
}
