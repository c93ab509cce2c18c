import Table from 'cli-table3';
import {wrap} from '../model/lines.js';
import {printable} from '../model/printable.js';
import type {Colour, Style} from './style.js';

/** `first` goes before its first line, and `rest` before the others. */
type Cell = string | {text: string; colour?: Colour; first?: string; rest?: string};

const EDGES = ['top', 'top-mid', 'top-left', 'top-right', 'bottom', 'bottom-mid', 'bottom-left', 'bottom-right'];
const SIDES = ['left', 'left-mid', 'mid', 'mid-mid', 'right', 'right-mid'];
const NO_BORDERS = {...Object.fromEntries([...EDGES, ...SIDES].map((part) => [part, ''])), middle: '  '};

/** A table that fits the style's width, by wrapping its widest columns. A `plain` one has no borders, and more room. */
export function drawTable(
  head: string[],
  rows: Cell[][],
  numeric: number[],
  style: Style,
  look: 'boxed' | 'plain' = 'boxed',
): string {
  const cells = rows.map((row) => row.map((cell) => (typeof cell === 'string' ? {text: cell} : cell)));
  const widths = head.map((title, column) =>
    Math.max(title.length, ...cells.map((row) => printable(`${row[column]?.first ?? ''}${row[column]?.text}`).length)),
  );
  const room = style.width - (look === 'boxed' ? 3 * head.length + 1 : 2 * (head.length - 1));
  while (widths.reduce((sum, width) => sum + width) > room) {
    const widest = Math.max(...widths);
    widths[widths.lastIndexOf(widest)] = widest - 1;
  }
  const table = new Table({
    head: head.map((title) => style.paint('bold', title)),
    colAligns: head.map((_, column) => (numeric.includes(column) ? 'right' : 'left')),
    style: {head: [], border: [], compact: true, ...(look === 'plain' && {'padding-left': 0, 'padding-right': 0})},
    ...(look === 'plain' && {chars: NO_BORDERS}),
  });
  for (const row of cells) {
    table.push(
      row.map(({text, colour, first = '', rest = ''}, column) => {
        if (colour) return style.paint(colour, text);
        const width = Math.max(1, (widths[column] ?? 1) - first.length);
        const withWordsCut = printable(text).replace(new RegExp(`\\S{${width}}(?=\\S)`, 'gu'), '$& ');
        return wrap(withWordsCut, width)
          .map((line, index) => (index === 0 ? first : rest) + line)
          .join('\n');
      }),
    );
  }
  return table.toString().replace(/ +$/gm, '');
}
