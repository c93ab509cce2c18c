import {isUtf8} from 'node:buffer';
import type {Spellings} from './known-values.js';

/** A certificate's lines are public, and there are many of them. */
const CERTIFICATE = /-----BEGIN CERTIFICATE-----[^-]*-----END CERTIFICATE-----/g;
const PEM_BORDER = /^-----(BEGIN|END) /;

/** The ways in which a copy of a value may be written. Other escaped copies are found by decoding the text. */
export function spellingsOf(value: Buffer): Spellings {
  const base64 = value.toString('base64');
  if (!isUtf8(value)) return {whole: [base64, ...withinBase64(value)]};
  const text = value.toString().trim();
  // Escapes can make a value long enough to search for.
  const escaped = [JSON.stringify(text).slice(1, -1), encodeURIComponent(text)];
  return {whole: [text, ...escaped, base64, ...withinBase64(Buffer.from(text))], parts: linesOf(text)};
}

/** When a value is inside a longer base64 text, the characters that depend only on the value, for each of the three alignments. */
function withinBase64(value: Buffer): string[] {
  return [0, 1, 2].map((before) => {
    const encoded = Buffer.concat([Buffer.alloc(before), value]).toString('base64');
    return encoded.slice(Math.ceil((before * 4) / 3), Math.floor(((before + value.length) * 4) / 3));
  });
}

/** A controller's output is read a line at a time, and YAML indents each line. */
function linesOf(text: string): string[] {
  if (!text.includes('\n')) return [];
  const lines = text.replace(CERTIFICATE, '').split('\n');
  return lines.map((line) => line.trim()).filter((line) => !PEM_BORDER.test(line));
}
