import {Errors, Flags} from '@oclif/core';

const UNIT_MS: Record<string, number> = {ns: 1e-6, us: 1e-3, µs: 1e-3, ms: 1, s: 1000, m: 60_000, h: 3_600_000};
const PART = /(\d+(?:\.\d*)?|\.\d+)(ns|us|µs|ms|s|m|h)/g;

/** Node's timers fire at once beyond about 24.8 days. */
const LONGEST_MS = 576 * 3_600_000;

/** A Go duration such as `1m30s`, in milliseconds. */
export function parseDuration(text: string): number | undefined {
  if (text === '0') return 0;
  if (text === '' || text.replace(PART, '') !== '') return undefined;
  let total = 0;
  for (const [, amount, unit = ''] of text.matchAll(PART)) total += Number(amount) * (UNIT_MS[unit] ?? NaN);
  return Math.round(total);
}

/** Parses to milliseconds. */
export const durationFlag = Flags.custom<number, {allowZero?: boolean}>({
  helpValue: 'DURATION',
  parse(text, _context, {allowZero}) {
    // kubectl reads a bare --request-timeout as seconds.
    const ms = parseDuration(allowZero && /^\d+$/.test(text) ? `${text}s` : text);
    if (ms === undefined)
      throw new Errors.CLIError(`"${text}" is not a duration. Give a unit, as in 500ms, 30s or 1m30s.`);
    if (ms === 0 && !allowZero) throw new Errors.CLIError('give a duration above zero, such as 30s.');
    if (ms > LONGEST_MS) throw new Errors.CLIError(`"${text}" is too long. The most is 576h.`);
    return Promise.resolve(ms);
  },
});
