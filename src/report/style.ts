import {styleText} from 'node:util';

export type Colour = 'red' | 'green' | 'yellow' | 'cyan' | 'magenta' | 'blue' | 'dim' | 'bold';

/** How text is drawn on one stream. */
export interface Style {
  width: number;
  paint(colour: Colour, text: string): string;
}

export const PLAIN: Style = {width: 80, paint: (_colour, text) => text};

export function isTerminal(stream: NodeJS.WriteStream): boolean {
  return stream.isTTY && stream.columns > 0 && process.env.TERM !== 'dumb';
}

export function styleOf(stream: NodeJS.WriteStream): Style {
  if (!isTerminal(stream)) return PLAIN;
  const width = Math.min(Math.max(stream.columns, 60), 140);
  if (process.env.NO_COLOR) return {...PLAIN, width};
  return {width, paint: (colour, text) => styleText(colour, text, {validateStream: false})};
}
