import {parseJson} from '../files/json-records.js';

const MARK = /\[Truncated\.*\]\s*$/;
const TOKEN = /"[^"\\]*(?:\\.[^"\\]*)*"?|[{}[\],]/g;

/**
 * Parses the complete fields of an event that CloudWatch truncated. Bodies come last, so the user, verb and object
 * usually survive.
 */
export function parseTruncated(text: string): unknown {
  if (!MARK.test(text)) return undefined;
  let depth = 0;
  let whole = 0;
  for (const {0: token, index} of text.replace(MARK, '').matchAll(TOKEN)) {
    if (token === '{' || token === '[') depth++;
    else if (token === '}' || token === ']') depth--;
    else if (token === ',' && depth === 1) whole = index;
  }
  return parseJson(`${text.slice(0, whole)}}`);
}
