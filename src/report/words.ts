import type {Json, ObjectRef} from '../history/object.js';
import {printable} from './printable.js';

export function count(amount: number, one: string, many = `${one}s`): string {
  return `${amount} ${amount === 1 ? one : many}`;
}

/** `340ms`, `2.5s` or `1m30s`. */
export function duration(ms: number): string {
  if (Math.round(ms) < 1000) return `${Math.round(ms)}ms`;
  if (ms < 59_950) return `${Number((ms / 1000).toFixed(1))}s`;
  const seconds = Math.round(ms / 1000);
  return `${Math.floor(seconds / 60)}m${seconds % 60 === 0 ? '' : `${seconds % 60}s`}`;
}

/** `a, b and 3 more`. */
export function someOf(names: string[], most: number): string {
  const distinct = [...new Set(names)];
  const shown = distinct.slice(0, most).join(', ');
  return distinct.length > most ? `${shown} and ${distinct.length - most} more` : shown;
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
  const lines: string[] = [];
  let [indent, line] = [first, ''];
  for (const word of printable(text).split(' ')) {
    if (line.trim() !== '' && indent.length + line.length + word.length > width) {
      lines.push((indent + line).trimEnd());
      [indent, line] = [rest, ''];
    }
    if (word !== '' || line !== '') line += `${word} `;
  }
  return [...lines, (indent + line).trimEnd()];
}
