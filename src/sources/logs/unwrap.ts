import {stripVTControlCharacters} from 'node:util';
import {mapIn} from './fields.js';
import {DATE_TIME, parseTime, type LogTime} from './time.js';

const CRI = new RegExp(`^(${DATE_TIME}) (?:stdout|stderr) ([FP]) ?`);
const STAMP = new RegExp(DATE_TIME);
const LONGEST_PREFIX = 300;

export interface Unwrapped {
  text: string;
  /** From a prefix, or from a line of no known format. */
  time?: LogTime;
  /** The container runtime cut a long line here, and the next one continues it. */
  partial: boolean;
}

/** Removes colour codes and the container runtime's wrapping. Other prefixes stay, since the formats skip them. */
export function unwrap(raw: string): Unwrapped {
  const docker = raw.startsWith('{"log":') ? mapIn(raw) : undefined;
  if (typeof docker?.log === 'string') return {text: plain(docker.log), time: parseTime(docker.time), partial: false};
  const line = plain(raw);
  const [prefix = '', stamp = STAMP.exec(line.slice(0, LONGEST_PREFIX))?.[0], tag] = CRI.exec(line) ?? [];
  return {text: line.slice(prefix.length), time: parseTime(stamp), partial: tag === 'P'};
}

/** Text that was copied from a web page has no-break spaces. */
function plain(line: string): string {
  const colourless = line.includes('\x1b') ? stripVTControlCharacters(line) : line;
  return colourless.replaceAll('\u00a0', ' ').replace(/\r?\n?$/, '');
}
