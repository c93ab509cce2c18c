const UNIT_MS: Record<string, number> = {ns: 1e-6, us: 1e-3, µs: 1e-3, ms: 1, s: 1000, m: 60_000, h: 3_600_000};
const PART = /(\d+(?:\.\d*)?|\.\d+)(ns|us|µs|ms|s|m|h)/g;

/** A Node timer of more than about 24.8 days fires at once. */
const LONGEST_MS = 576 * 3_600_000;

/** A Go duration such as `1m30s`, in milliseconds. */
export function parseDuration(text: string): number | undefined {
  if (text === '0') return 0;
  if (text === '' || text.replace(PART, '') !== '') return undefined;
  let total = 0;
  for (const [, amount, unit = ''] of text.matchAll(PART)) total += Number(amount) * (UNIT_MS[unit] ?? NaN);
  return Math.round(total);
}

/** kubectl reads a bare --request-timeout as seconds. */
export function readDuration(text: string, allowZero = false): number | undefined {
  return parseDuration(allowZero && /^\d+$/.test(text) ? `${text}s` : text);
}

export function durationProblem(text: string, allowZero = false): string | undefined {
  const ms = readDuration(text, allowZero);
  if (ms === undefined) return `"${text}" is not a duration. Give a unit, as in 500ms, 30s or 1m30s.`;
  if (ms === 0 && !allowZero) return 'give a duration above zero, such as 30s.';
  return ms > LONGEST_MS ? `"${text}" is too long. The maximum is 576h.` : undefined;
}

/** Milliseconds as a duration that reads back exactly. */
export function toDuration(ms: number): string {
  return `${ms}ms`;
}
