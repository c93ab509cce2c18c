import type {Mark, MarkKind} from '../mark.js';

export const INK = '#1f2933';
export const MUTED = '#616e7c';
export const RED = '#c81e1e';
const BURST = '#ddd0f7';
export const BEHIND = '#f5b942';

/** No red, which is for what went wrong. */
const PALETTE = ['#0072b2', '#009e73', '#cc79a7', '#b8860b', '#56b4e9', '#6f42c1', '#8c564b', '#6b8e23'];
const CROSS = 'path://M2 0L5 3L8 0L10 2L7 5L10 8L8 10L5 7L2 10L0 8L3 5L0 2Z';

interface Look {
  name: string;
  /** Stands for the symbol in the legend. */
  glyph: string;
  symbol: string;
  size: number | number[];
  /** Down from the middle of the lane, in lanes. */
  offset: number;
  /** Without one, it takes its writer's. */
  colour?: string;
}

export const LOOKS: Record<MarkKind, Look> = {
  change: {name: 'change', glyph: '●', symbol: 'circle', size: 10, offset: 0},
  request: {name: 'request', glyph: '❙', symbol: 'rect', size: [3, 9], offset: 0.27},
  conflict: {
    name: '409, linked to the write that won',
    glyph: '✖',
    symbol: CROSS,
    size: 11,
    offset: -0.28,
    colour: RED,
  },
  refusal: {name: 'other rejected request', glyph: '■', symbol: 'rect', size: 8, offset: -0.28, colour: RED},
  burst: {name: 'burst', glyph: '▬', symbol: 'none', size: 0, offset: 0, colour: BURST},
  gap: {name: 'gap', glyph: '▬', symbol: 'none', size: 0, offset: 0, colour: '#cbd2d9'},
  step: {name: 'step', glyph: '◆', symbol: 'diamond', size: 12, offset: 0, colour: INK},
  fault: {name: 'injected fault', glyph: '▲', symbol: 'triangle', size: 13, offset: -0.24, colour: '#e8590c'},
  check: {name: 'check', glyph: '■', symbol: 'rect', size: 9, offset: 0.26, colour: MUTED},
  note: {name: 'other event', glyph: '•', symbol: 'circle', size: 6, offset: 0, colour: '#9aa5b1'},
};

const writerColours = new Map<string, string>();

export function colourOf({kind, writer}: Pick<Mark, 'kind' | 'writer'>): string {
  const fixed = LOOKS[kind].colour;
  if (fixed !== undefined || writer === undefined) return fixed ?? MUTED;
  const colour = writerColours.get(writer) ?? PALETTE[writerColours.size % PALETTE.length]!;
  writerColours.set(writer, colour);
  return colour;
}
