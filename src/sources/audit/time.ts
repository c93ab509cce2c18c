/** The format in which the API server writes times. */
const MICROSECONDS = /^\d{4}-\d\d-\d\dT(?:[01]\d|2[0-3]):[0-5]\d:[0-5]\d\.\d{6}Z$/;
const ZERO = 0x30;

/** Date.parse is slow, and nearly all lines of a log share a date, so the last one is cached. */
let lastDay = {digits: NaN, at: NaN};

/** Epoch milliseconds, with microseconds as a fraction, since they put writes in order. No zone means UTC. */
export function timeOf(timestamp: unknown): number | undefined {
  if (typeof timestamp !== 'string') return undefined;
  const time = MICROSECONDS.test(timestamp) ? nativeTimeOf(timestamp) : anyTimeOf(timestamp);
  return Number.isNaN(time) ? undefined : time;
}

function anyTimeOf(timestamp: string): number {
  const zoned = timestamp.endsWith('Z') || /[+-]\d\d:?\d\d$/.test(timestamp);
  const time = Date.parse(zoned ? timestamp : `${timestamp}Z`);
  return time + Number(`0.${/\.\d{3}(\d{1,3})/.exec(timestamp)?.[1] ?? 0}`);
}

function nativeTimeOf(text: string): number {
  const digits = numberAt(text, 0, 4) * 10_000 + numberAt(text, 5, 7) * 100 + numberAt(text, 8, 10);
  if (digits !== lastDay.digits) lastDay = {digits, at: Date.parse(`${text.slice(0, 10)}T00:00:00Z`)};
  const seconds = numberAt(text, 11, 13) * 3600 + numberAt(text, 14, 16) * 60 + numberAt(text, 17, 19);
  return lastDay.at + seconds * 1000 + numberAt(text, 20, 23) + numberAt(text, 23, 26) / 1000;
}

function numberAt(text: string, start: number, end: number): number {
  let number = 0;
  for (let index = start; index < end; index++) number = number * 10 + text.charCodeAt(index) - ZERO;
  return number;
}
