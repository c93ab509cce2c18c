// Turns values into text for messages. lines.ts fits text to a width.
import pluralize from 'pluralize';
import type {Json, ObjectRef} from './object.js';

const LONGEST_VALUE = 120;
const ROUNDS_TO_A_MINUTE_MS = 59_950;

export function showValue(value: Json | undefined): string {
  if (value === undefined) return 'absent';
  const text = JSON.stringify(value);
  return text.length > LONGEST_VALUE ? `${text.slice(0, LONGEST_VALUE)}…` : text;
}

/** `Deployment web` or, qualified, `Deployment shop/web`. */
export function showRef({kind, namespace, name}: ObjectRef, qualified = false): string {
  return `${kind} ${qualified && namespace ? `${namespace}/` : ''}${name}`;
}

/** `340ms`, `2.5s` or `90s`. */
export function showDuration(ms: number): string {
  return ms < 1000 ? `${Math.round(ms)}ms` : `${Number((ms / 1000).toFixed(1))}s`;
}

/** Like `showDuration`, but with minutes for a long time: `1m30s`. */
export function showElapsed(ms: number): string {
  if (ms < ROUNDS_TO_A_MINUTE_MS) return showDuration(ms);
  const seconds = Math.round(ms / 1000);
  return `${Math.floor(seconds / 60)}m${seconds % 60 === 0 ? '' : `${seconds % 60}s`}`;
}

/** A length of time that may be hours or days, in its two largest units: `2h57m`. */
export function showSpan(ms: number): string {
  const minutes = Math.round(ms / 60_000);
  if (minutes < 60) return showElapsed(ms);
  const hours = Math.floor(minutes / 60);
  if (hours < 48) return `${hours}h${minutes % 60 === 0 ? '' : `${minutes % 60}m`}`;
  return `${Math.floor(hours / 24)}d${hours % 24 === 0 ? '' : `${hours % 24}h`}`;
}

/** `a, b, c and 4 more`. */
export function showList(items: Iterable<string>, most = 3): string {
  const all = [...items];
  if (all.length > most) return `${all.slice(0, most).join(', ')} and ${all.length - most} more`;
  return all.length > 1 ? `${all.slice(0, -1).join(', ')} and ${all.at(-1)}` : all.join('');
}

/** `1 try` or `2 tries`. With a count of 1 the noun is kept as given, since a Kind such as Endpoints looks plural. */
export function showCount(count: number, noun: string): string {
  if (count === 1) return `1 ${noun}`;
  // A Kind such as PVC or ClusterIP takes a small s, where the library would add a capital.
  return `${count} ${/[A-Z]$/.test(noun) ? `${noun}s` : pluralize.plural(noun)}`;
}
