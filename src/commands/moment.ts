import {Errors, Flags} from '@oclif/core';
import {parseDuration} from './duration.js';

const RFC_3339 = /^(\d{4}-\d\d-\d\d)[T ]\d\d:\d\d(?::\d\d(?:\.\d+)?)?(?:Z|[+-]\d\d:\d\d)$/i;

/** An RFC 3339 time, or a duration back from `now`, in epoch milliseconds. */
function parseMoment(text: string, now: number): number | undefined {
  const ago = parseDuration(text);
  if (ago !== undefined) return now - ago;
  const [, day] = RFC_3339.exec(text) ?? [];
  const time = Date.parse(text);
  if (day === undefined || Number.isNaN(time)) return undefined;
  // Date takes 30 February for a day in March.
  return new Date(day).toISOString().startsWith(day) ? time : undefined;
}

export const momentFlag = Flags.custom<number>({
  helpValue: 'TIME',
  parse(text) {
    const time = parseMoment(text, Date.now());
    if (time !== undefined) return Promise.resolve(time);
    throw new Errors.CLIError(
      `"${text}" is not a time. Give one with its zone, as in 2025-03-01T14:00:00Z, or an age, as in 2h.`,
    );
  },
});
