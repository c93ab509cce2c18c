import {DATE_TIME, parseTime} from '../../files/time.js';
import {mapIn, pairsOf} from '../fields.js';
import type {LogFormat} from '../format.js';

const HEADER = new RegExp(String.raw`(?:^|\s)(?:(${DATE_TIME})|\d\d?:\d\d[AP]M) (?:TRC|DBG|INF|WRN|ERR|FTL|PNC) `);
const FLAT_JSON = /\s\{"[^{}]*\}/;

/** zerolog's console: `2025-01-02T15:04:05Z ERR file.go:12 > message key=value` */
export const zerolog: LogFormat = (line) => {
  const header = HEADER.exec(line);
  if (!header) return undefined;
  return {time: parseTime(header[1]), fields: () => ({...mapIn(FLAT_JSON.exec(line)?.[0] ?? ''), ...pairsOf(line)})};
};
