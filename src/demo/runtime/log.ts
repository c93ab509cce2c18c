/** One JSON object a line on stderr, as production controllers log. */
export function log(level: 'info' | 'error', msg: string, fields: Record<string, string> = {}): void {
  process.stderr.write(`${JSON.stringify({level, ts: new Date().toISOString(), msg, ...fields})}\n`);
}

/** Logged once the caches are full and the workers are running. */
export const STARTED = 'Started workers';
