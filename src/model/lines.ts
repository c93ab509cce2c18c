// Fits text to a width. words.ts turns values into text.
import {printable} from './printable.js';

/** At most `width` characters, ending in an ellipsis if any were cut. It never splits a surrogate pair. */
export function clip(text: string, width: number): string {
  return text.length <= width ? text : `${text.slice(0, Math.max(width - 1, 0)).replace(/[\ud800-\udbff]$/, '')}…`;
}

/** Printable lines that fit `width`, broken at spaces. A longer word stays whole, so that it can be copied. */
export function wrap(text: string, width: number, first = '', rest = ' '.repeat(first.length)): string[] {
  const plain = printable(text);
  if (first.length + plain.length <= width) return [(first + plain.replace(/^ +/, '')).trimEnd()];
  const lines: string[] = [];
  let [indent, line] = [first, ''];
  for (const word of plain.split(' ')) {
    if (line.trim() !== '' && indent.length + line.length + word.length > width) {
      lines.push((indent + line).trimEnd());
      [indent, line] = [rest, ''];
    }
    if (word !== '' || line !== '') line += `${word} `;
  }
  return [...lines, (indent + line).trimEnd()];
}
