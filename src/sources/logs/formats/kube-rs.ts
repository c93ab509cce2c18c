import {pairsOf} from '../fields.js';
import type {LogFormat} from '../format.js';
import {DATE_TIME, parseTime} from '../../files/time.js';

const HEADER = new RegExp(String.raw`(${DATE_TIME})(?<=Z) +(?:TRACE|DEBUG|INFO|WARN|ERROR) [\w :]+[:{]`);
/** `Kind.version.group/name.namespace` */
const OBJECT = /object\.ref=[\w.-]+\/[\w.-]+\.([a-z\d-]+)[\s}]/;

/** Rust's tracing: `2025-01-02T15:04:05.000000Z  WARN reconciling object{object.ref=…}: target: message` */
export const kubeRs: LogFormat = (line) => {
  const header = HEADER.exec(line);
  if (!header) return undefined;
  return {time: parseTime(header[1]), fields: () => ({namespace: OBJECT.exec(line)?.[1], ...pairsOf(line)})};
};
