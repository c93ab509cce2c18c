import {parseJson} from '../files/json-records.js';

const MARK = /\[Truncated\.*\]\s*$/;
const TOKEN = /"[^"\\]*(?:\\.[^"\\]*)*"?|[{}[\],]/g;

/** The whole fields of an event that CloudWatch cut short. Its bodies come late, so who did what usually survives. */
export function salvage(text: string): unknown {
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
