import {element} from './dom.js';
import {BEHIND, colourOf, LOOKS, MUTED} from './look.js';
import type {Row} from './model.js';

/** Explains only what the rows hold: the writers' colours, then the shapes. */
export function describeLegend(rows: Row[]): HTMLElement[] {
  const marks = rows.flatMap((row) => row.marks);
  const kinds = new Set<string>(marks.map(({kind}) => kind));
  const writers = new Set(marks.flatMap(({kind, writer}) => (LOOKS[kind].colour ? [] : (writer ?? []))));
  return [
    ...[...writers].map((writer) => item('●', colourOf({kind: 'change', writer}), element('strong', '', writer))),
    ...Object.entries(LOOKS).flatMap(([kind, {glyph, colour = MUTED, name}]) =>
      kinds.has(kind) ? item(glyph, colour, name) : [],
    ),
    ...(marks.some(({observed}) => observed !== undefined) ? [item('━', BEHIND, 'observedGeneration behind')] : []),
  ];
}

function item(glyph: string, colour: string, name: Node | string): HTMLElement {
  const symbol = element('span', 'glyph', glyph);
  symbol.style.color = colour;
  return element('li', '', symbol, name);
}
