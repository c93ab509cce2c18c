import {durationProblem, parseDuration} from '../../model/duration.js';
import {nearest} from '../../model/nearest.js';

const RFC_3339 = /^(\d{4}-\d\d-\d\d)[T ]\d\d:\d\d(?::\d\d(?:\.\d+)?)?(?:Z|[+-]\d\d:\d\d)$/i;

/** In milliseconds, and Infinity for `none`. */
export function parseBudget(text: string): number | undefined {
  return text === 'none' ? Infinity : parseDuration(text);
}

export function budgetProblem(text: string): string | undefined {
  return text === 'none' ? undefined : durationProblem(text)?.concat(' For no limit, give none.');
}

/** An RFC 3339 time, or a duration back from `now`, in epoch milliseconds. */
export function parseTime(text: string, now: number): number | undefined {
  const ago = parseDuration(text);
  if (ago !== undefined) return now - ago;
  const [, day] = RFC_3339.exec(text) ?? [];
  const time = Date.parse(text);
  if (day === undefined || Number.isNaN(time)) return undefined;
  // Date takes 30 February for a day in March.
  return new Date(day).toISOString().startsWith(day) ? time : undefined;
}

export function timeProblem(text: string): string | undefined {
  if (parseTime(text, 0) !== undefined) return undefined;
  return `"${text}" is not a time. Give one with its zone, as in 2025-03-01T14:00:00Z, or an age, as in 2h.`;
}

export function operatorProblem(text: string): string | undefined {
  if (text === 'none' || /^[\w.-]+(?:\/[\w.-]+){1,2}$/.test(text)) return undefined;
  return 'give TYPE/NAME, TYPE/NAME/CONTAINER or none, as in deploy/controller-manager.';
}

export function nameProblem(what: string, name: string, names: readonly string[]): string | undefined {
  if (names.includes(name)) return undefined;
  const near = nearest(name, names);
  return `unknown ${what} "${name}". ${near ? `Did you mean "${near}"?` : `The ${what}s are ${names.join(', ')}.`}`;
}

/** A user and password in a server's address are never used, and must not be printed or saved. */
export function withoutLogin(address: string): string {
  return address.replace(/^(\w+:\/\/)?[^/]*@/, '$1');
}
