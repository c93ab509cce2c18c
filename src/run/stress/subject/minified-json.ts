import type {Json} from '../../../model/object.js';
import {LIMITS} from '../../../model/limits.js';

/** Only the start is looked at, so that other files cost nothing. */
const MINIFIED = /^\s*\{"/;

/**
 * The objects of a text that has one on each line, as `jq -c` prints them. Such text has the most YAML tokens for its
 * size, and JSON.parse needs none. Undefined for any other text, or one beyond a limit: the YAML parser says why.
 */
export function readMinifiedJson(text: string): Array<{value: Json; line: number}> | undefined {
  if (!MINIFIED.test(text) || !isWithinLimits(text)) return undefined;
  const documents: Array<{value: Json; line: number}> = [];
  for (const [index, json] of text.split('\n').entries()) {
    if (json.trim() === '') continue;
    try {
      documents.push({value: JSON.parse(json) as Json, line: index + 1});
    } catch {
      return undefined;
    }
    if (!MINIFIED.test(json)) return undefined;
  }
  return documents;
}

function isWithinLimits(text: string): boolean {
  let [depth, tokens, quoteAt] = [0, 0, -1];
  for (let at = 0; at < text.length; at++) {
    const char = text[at];
    if (char === '\n') tokens++;
    else if (quoteAt !== -1) {
      if (char === '\\') at++;
      else if (char === '"') quoteAt = -1;
      else if (at - quoteAt > LIMITS.yamlQuoted) return false;
    } else if (char === '"') quoteAt = at;
    else if (char === ',') tokens++;
    else if (char === '}' || char === ']') depth--;
    else if (char === '{' || char === '[') {
      tokens++;
      if (++depth > LIMITS.nesting) return false;
    }
  }
  return tokens <= LIMITS.yamlTokens;
}
