export interface LogTime {
  at: number;
  /** The year or the zone was missing. UTC is assumed, as in most containers. */
  guessed: boolean;
}

export const DATE_TIME = String.raw`\d{4}[-/]\d\d[-/]\d\d[T ]\d\d:\d\d:\d\d(?:[.,]\d+)?(?:Z|[+-]\d\d:?\d\d)?`;

/** A date and time, or a count of seconds, milliseconds, microseconds or nanoseconds since the epoch. */
export function parseTime(value: unknown): LogTime | undefined {
  if (typeof value !== 'string' && typeof value !== 'number') return undefined;
  const count = Number(value);
  if (Number.isFinite(count)) {
    const at = [count * 1000, count, count / 1000, count / 1e6].find((ms) => ms >= 1e12 && ms < 1e13);
    return at === undefined ? undefined : {at: Math.round(at), guessed: false};
  }
  const iso = String(value).replaceAll('/', '-').replace(' ', 'T').replace(',', '.');
  if (!/^\d{4}-\d\d-\d\dT/.test(iso)) return undefined;
  const guessed = !/(?:Z|[+-]\d\d:?\d\d)$/.test(iso);
  const at = Date.parse(guessed ? `${iso}Z` : iso);
  return Number.isNaN(at) ? undefined : {at, guessed};
}
