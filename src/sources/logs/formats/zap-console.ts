import {mapIn} from '../fields.js';
import type {LogFormat} from '../format.js';
import {DATE_TIME, parseTime} from '../../files/time.js';

const HEADER = new RegExp(
  String.raw`(?:^|\s)(${DATE_TIME}|\d\.\d+e\+09|\d{10}\.\d+)(\t| +)(?:DEBUG|INFO|WARN|ERROR|D?PANIC|FATAL|LEVEL\(-\d+\))\s`,
  'i',
);

/** `2025-01-02T15:04:05Z  ERROR  message  {"key": "value"}` */
export const zapConsole: LogFormat = (line) => {
  const header = HEADER.exec(line);
  if (!header) return undefined;
  // Tabs become spaces when a log is copied from a terminal. Then only the fields tell it from other formats.
  if (header[2] !== '\t' && !(line.endsWith('}') && /\s\{"/.test(line.slice(header.index)))) return undefined;
  const start = line.includes('\t{"') ? line.lastIndexOf('\t{"') : line.search(/\s\{"/);
  return {time: parseTime(header[1]), fields: () => mapIn(line.slice(start)) ?? {}};
};
