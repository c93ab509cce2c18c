import {isMap, type JsonMap} from '../../model/object.js';
import {parseJson} from './json-records.js';
import {parseTime, type LogTime} from './time.js';

/** What an export says about a record that it holds. */
export interface Envelope {
  time?: LogTime;
  pod?: string;
}

export interface Unwrapped extends Envelope {
  /** A record, or a line of text. Anything else is a part of the export that held neither. */
  body: unknown;
}

/** Exports nest a few levels at most. */
const DEEPEST = 12;
const TEXT_KEY = /^[@_]?(?:log|log_s|log_?message|log_?entry|message|text_?payload|raw|line|body|event)$/i;
const TIME_KEY = /^[@_]?(?:timestamp|time|time_?generated|date)$/i;
const POD_KEY = /^(?:(?:k8s|kubernetes)[._])?pod(?:[._]?name)?$/i;
const JSON_TEXT = /^\s*\{\s*"/;

/**
 * Finds the records in the export of any log store, by shape: under any key, in lists, as JSON within a string, or as
 * the rows of a table. `isRecord` says what is wanted, and that is never taken apart.
 */
export function* unwrapExport(
  value: unknown,
  isRecord: (map: JsonMap) => boolean,
  envelope: Envelope = {},
  depth = DEEPEST,
): Generator<Unwrapped, void> {
  const inner = (body: unknown, more = envelope): Generator<Unwrapped, void> =>
    unwrapExport(body, isRecord, more, depth - 1);
  const reshaped = depth > 0 ? asMap(value) : undefined;
  if (!reshaped || isRecord(reshaped)) {
    if (!reshaped && Array.isArray(value) && depth > 0) for (const item of value) yield* inner(item);
    else yield {...envelope, body: reshaped ?? value};
    return;
  }
  const own = {time: timeIn(reshaped) ?? envelope.time, pod: podIn(reshaped, 3) ?? envelope.pod};
  const parts = textIn(reshaped) ?? Object.values(reshaped).filter((each) => holdsRecord(each, isRecord, depth));
  if (parts.length > 0) for (const part of parts) yield* inner(part, own);
  else yield {...own, body: reshaped};
}

/** A map, JSON text, or one of the ways in which a table is written. */
function asMap(value: unknown): JsonMap | undefined {
  if (typeof value === 'string') return JSON_TEXT.test(value) ? asMap(parseJson(value)) : undefined;
  if (isMap(value)) return withNamedRows(value);
  if (!Array.isArray(value) || value.length === 0) return undefined;
  const [time, line] = value as unknown[];
  if (typeof line === 'string' && value.length <= 3 && parseTime(time)) return {time: time as string, line};
  const cells = value.filter(isMap).filter((cell) => typeof cell.field === 'string' && 'value' in cell);
  return cells.length === value.length
    ? Object.fromEntries(cells.map((cell) => [cell.field as string, cell.value]))
    : undefined;
}

function withNamedRows(map: JsonMap): JsonMap {
  const {rows, columns = map.fields} = map;
  if (!Array.isArray(rows) || !Array.isArray(columns)) return map;
  const names = columns.map((column) => (isMap(column) ? column.name : column) as string);
  const named = rows.filter((row) => Array.isArray(row)).map((row) => names.map((name, index) => [name, row[index]]));
  return {rows: named.map((cells) => Object.fromEntries(cells) as JsonMap)};
}

function textIn(map: JsonMap): [string] | undefined {
  for (const [key, value] of Object.entries(map)) if (typeof value === 'string' && TEXT_KEY.test(key)) return [value];
  return undefined;
}

function holdsRecord(value: unknown, isRecord: (map: JsonMap) => boolean, depth: number): boolean {
  if (depth === 0) return false;
  const map = asMap(value);
  if (map && (isRecord(map) || textIn(map))) return true;
  const parts: unknown[] = map ? Object.values(map) : Array.isArray(value) ? value : [];
  return parts.some((each) => holdsRecord(each, isRecord, depth - 1));
}

function timeIn(map: JsonMap): LogTime | undefined {
  return Object.keys(map)
    .filter((key) => TIME_KEY.test(key))
    .map((key) => parseTime(map[key]))
    .find(Boolean);
}

export function podIn(map: JsonMap, depth: number): string | undefined {
  for (const [key, value] of Object.entries(map)) {
    const name = isMap(value) ? value.name : value;
    if (POD_KEY.test(key) && typeof name === 'string') return name;
    const inner = depth > 1 && isMap(value) && /^(?:kubernetes|k8s|stream|labels|resource)$/.test(key);
    const found = inner ? podIn(value, depth - 1) : undefined;
    if (found !== undefined) return found;
  }
  return undefined;
}
