import {LIMITS} from '../../../model/limits.js';

/**
 * Puts `---` between JSON objects that follow one another, as jq prints them, so that the YAML parser can read them.
 */
export function separateJson(text: string): string {
  if (!/^\s*\{\s*"/.test(text)) return text;
  const pieces: string[] = [];
  let [depth, from, ended, inString] = [0, 0, 0, false];
  // Each piece is at least one token, so the parser will refuse a text with more pieces than this anyway.
  for (let at = 0; at < text.length && pieces.length < LIMITS.yamlTokens; at++) {
    const char = text[at];
    if (inString) {
      if (char === '\\') at++;
      else inString = char !== '"' && char !== '\n';
    } else if (char === '"') inString = true;
    else if (char === '}' && --depth === 0) ended = at + 1;
    else if (char === '{' && depth++ === 0 && ended > 0) {
      const gap = text.slice(ended, at);
      ended = 0;
      if (gap.trim() !== '') continue;
      // The marker takes no line of its own, so that line numbers stay those of the file.
      pieces.push(text.slice(from, at - gap.length + Math.max(0, gap.lastIndexOf('\n'))));
      from = at;
    }
  }
  return [...pieces, text.slice(from)].join('\n--- ');
}
