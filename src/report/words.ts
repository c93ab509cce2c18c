import type {Json, ObjectRef} from '../history/object.js';
import {showDuration} from '../judge/words.js';
import {printable} from './printable.js';

/** `340ms`, `2.5s` or `1m30s`. */
export function duration(ms: number): string {
  if (ms < 59_950) return showDuration(ms);
  const seconds = Math.round(ms / 1000);
  return `${Math.floor(seconds / 60)}m${seconds % 60 === 0 ? '' : `${seconds % 60}s`}`;
}

/** `Deployment web` or, qualified, `Deployment shop/web`. */
export function label({kind, namespace, name}: ObjectRef, qualified = false): string {
  return `${kind} ${qualified && namespace ? `${namespace}/` : ''}${name}`;
}

export function clip(text: string, width: number): string {
  return text.length <= width ? text : `${text.slice(0, Math.max(width - 1, 0)).replace(/[\ud800-\udbff]$/, '')}…`;
}

export function valueText(value: Json | undefined): string {
  return value === undefined ? '(none)' : JSON.stringify(value);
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
