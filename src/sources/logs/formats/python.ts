import type {LogFormat} from '../format.js';
import {DATE_TIME, parseTime} from '../../files/time.js';

const LEVEL = '(?:DEBUG|INFO|WARNING|ERROR|CRITICAL)';
const KOPF = new RegExp(String.raw`\[(${DATE_TIME})\] \S+ +\[${LEVEL} *\] (?:\[([a-z\d-]+)/([a-z\d.-]*))?`);
const BASIC = new RegExp(String.raw`(?:^|\s)${LEVEL}:[\w.]+:|(${DATE_TIME}) (?:- [\w.]+ )?- ${LEVEL} - `);

/** kopf's `[2025-01-02 15:04:05,000] kopf.objects [ERROR   ] [shop/a] message`, and the logging module's usual forms. */
export const python: LogFormat = (line) => {
  const header = KOPF.exec(line) ?? BASIC.exec(line);
  return header ? {time: parseTime(header[1]), fields: () => ({namespace: header[2], name: header[3]})} : undefined;
};
