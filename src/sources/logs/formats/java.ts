import type {LogFormat} from '../format.js';
import {DATE_TIME, parseTime} from '../../files/time.js';

const HEADER = new RegExp(
  String.raw`(?:(${DATE_TIME})|\d\d:\d\d:\d\d[.,]\d{3}) +(?:\[[^\]]{0,500}\] +|[\w.]+ +)?\[?(?:TRACE|DEBUG|INFO|WARN|ERROR|FATAL)\b`,
);

/** The usual Logback, Log4j and Quarkus layouts, in which fabric8's exceptions appear. */
export const java: LogFormat = (line) => {
  const header = HEADER.exec(line);
  if (!header) return undefined;
  return {time: parseTime(header[1]), fields: () => ({namespace: /\bnamespace[=:] ?'?([a-z\d-]+)/.exec(line)?.[1]})};
};
