import {stripVTControlCharacters} from 'node:util';
import {DATE_TIME, parseTime, type LogTime} from '../files/time.js';

const CRI = new RegExp(`^(${DATE_TIME}) (?:stdout|stderr) ([FP]) ?`);
const STAMP = new RegExp(DATE_TIME);
/** `kubectl logs --prefix`, or stern's `POD CONTAINER`, where the Pod's name has a generated suffix or an ordinal. */
const POD = /^\[pod\/([\w.-]+)\/[\w-]+\] |^(?:[a-z\d-]+ )?([a-z][a-z\d-]*-(?:[a-z\d]{5}|\d+)) [a-z][a-z\d-]* /;
const LONGEST_PREFIX = 300;

interface Stripped {
  text: string;
  pod?: string;
  /** From a prefix, or from a line of no known format. */
  time?: LogTime;
  /** The container runtime cut a long line here, and the next one continues it. */
  partial: boolean;
}

/** Removes colour codes and the container runtime's wrapping. Other prefixes stay, since the formats skip them. */
export function stripPrefix(raw: string): Stripped {
  const line = plain(raw);
  const [prefix = '', stamp = STAMP.exec(line.slice(0, LONGEST_PREFIX))?.[0], tag] = CRI.exec(line) ?? [];
  const pod = POD.exec(line.slice(0, LONGEST_PREFIX));
  return {text: line.slice(prefix.length), pod: pod?.[1] ?? pod?.[2], time: parseTime(stamp), partial: tag === 'P'};
}

/** Text that was copied from a web page has no-break spaces. */
function plain(line: string): string {
  const colourless = line.includes('\x1b') ? stripVTControlCharacters(line) : line;
  return colourless.replaceAll('\u00a0', ' ').replace(/\r?\n?$/, '');
}
