import {mapIn} from '../fields.js';
import type {LogFormat} from '../format.js';
import {parseTime} from '../../files/time.js';

/** klog, zap, logrus and slog as JSON, which differ only in what they call the time. */
export const json: LogFormat = (line) => {
  const start = line.indexOf('{"');
  const fields = start === -1 ? undefined : mapIn(line.slice(start));
  if (!fields || (fields.msg ?? fields.message ?? fields.fields) === undefined) return undefined;
  const time = parseTime(fields.ts ?? fields.time ?? fields.timestamp ?? fields['@timestamp']);
  // A Status has a message too, but neither a time nor a level.
  return (time ?? fields.level ?? fields.severity) === undefined ? undefined : {time, fields: () => fields};
};
