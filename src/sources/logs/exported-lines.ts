import {isMap, type JsonMap} from '../../model/object.js';
import {podIn, unwrapExport, type Envelope} from '../files/envelopes.js';
import {isEvent} from '../events/saved-events.js';
import {mapIn} from './fields.js';
import {FORMATS} from './formats/index.js';

export interface ExportedLine extends Envelope {
  text: string;
  /** Set if it is a Kubernetes Event. */
  event?: JsonMap;
}

const OWN_FIELDS = ['level', 'severity', 'error', 'err', 'controller', 'logger'];

/** The lines that a controller wrote, from one record of its log or of an export. */
export function* exportedLines(record: unknown): Generator<ExportedLine, void> {
  for (const {body, ...envelope} of unwrapExport(record, (map) => isEvent(map) || isLogRecord(map))) {
    if (typeof body === 'string') {
      for (const text of body.replace(/\r?\n$/, '').split('\n')) yield {...envelope, text};
    } else if (!isMap(body)) {
      yield {text: JSON.stringify(body)};
    } else if (isEvent(body)) {
      yield {text: '', event: body};
    } else {
      // A collector may move the level and the time to its envelope, or add the Pod to the record.
      const pod = envelope.pod ?? podIn({kubernetes: body.kubernetes}, 3);
      yield {...envelope, pod, text: JSON.stringify(isLogRecord(body) ? {level: 'info', ...body} : body)};
    }
  }
}

/** The same for a line of text, which may be a record in JSON. */
export function linesIn(text: string): Iterable<ExportedLine> {
  const record = text.startsWith('{') ? mapIn(text) : undefined;
  return record ? exportedLines(record) : [{text}];
}

/** Many stores call the line that they hold `message`, as many loggers call their own text. */
function isLogRecord(map: JsonMap): boolean {
  const {msg, message, fields} = map;
  if (typeof msg === 'string' || (isMap(fields) && typeof fields.message === 'string' && 'level' in map)) return true;
  if (typeof message !== 'string' || !OWN_FIELDS.some((key) => key in map)) return false;
  return 'error' in map || !FORMATS.some((format) => format(message, Date.now()));
}
