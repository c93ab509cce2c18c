import {decode} from '../sources/files/decode.js';
import {isDamagedGzip} from '../sources/files/gunzip.js';
import {OverLimit} from '../sources/files/over-limit.js';
import {unreadable} from '../sources/files/read-head.js';
import {TextLines, withoutColour} from '../sources/files/text-lines.js';
import {messageOf} from '../user-error.js';
import type {Evidence} from './evidence.js';
import {bytesOf} from './input-bytes.js';
import type {Input} from './inputs.js';
import {FORMATS} from './readers/index.js';

/** How much of a file its format is told from. */
const HEAD = 256 * 1024;
/** Words, in the first few lines, with nothing of JSON about them. */
const TITLE = /^(?![^]*(?:"\s*[:,}]|[{[]"|^"$))/;
const TITLE_LINES = 3;
/** Around text that was copied from a ticket or a chat. */
const FENCE = /^\s*```\w*\s*$/;

export interface ReadOptions {
  evidence: Evidence;
  signal: AbortSignal;
  note: (text: string) => void;
}

/** Adds a file to the evidence, and tells whether anything in it was recognised. */
export async function readInput(input: Input, options: ReadOptions): Promise<boolean> {
  let head = '';
  let file: OpenFile | undefined;
  try {
    for await (const text of textOf(input, options)) {
      if (file) file.write(text);
      else if ((head += text).length >= HEAD) file = open(input.name, head, options);
    }
    return (file ?? open(input.name, head, options))?.end() ?? false;
  } catch (error) {
    throw error instanceof OverLimit ? error.naming(input.name) : error;
  }
}

async function* textOf({path, name}: Input, {evidence, signal}: ReadOptions): AsyncGenerator<string> {
  try {
    yield* decode(bytesOf(path, signal));
  } catch (error) {
    if (error instanceof OverLimit) throw error;
    if (!isDamagedGzip(error)) throw unreadable(name, 'file', error);
    if (signal.aborted) return;
    evidence.limit(
      `${name} is a damaged gzip file (${messageOf(error)}), so only its start was read. Copy it again.`,
      true,
    );
  }
}

interface OpenFile {
  write(text: string): void;
  end(): boolean;
}

function open(name: string, head: string, {evidence, note}: ReadOptions): OpenFile | undefined {
  const lost = {count: 0, first: 0, last: 0};
  const titles: number[] = [];
  function onUnreadable(text: string, line: number): void {
    if (line === lost.last || FENCE.test(text)) return;
    lost.last = line;
    const leading =
      line <= TITLE_LINES && head.split('\n', line - 1).filter((each) => each.trim()).length === titles.length;
    if (leading && TITLE.test(text)) titles.push(line);
    else if (lost.count++ === 0) lost.first = line;
  }

  const plain = withoutColour(head);
  for (const format of FORMATS) {
    const reader = format.open(plain, {name, evidence, unreadable: onUnreadable});
    if (!reader) continue;
    const newline = head.includes('\r') && !head.includes('\n') ? '\r' : '\n';
    const lines = new TextLines((text, line, more) => reader.write(text, line, more), newline);
    lines.write(head);
    return {
      write: (text) => lines.write(text),
      end() {
        lines.end();
        if (!reader.end()) return false;
        if (titles.length > 0) note(`${name}: skipped a title at line ${titles.join(', ')}.`);
        const which = lost.count === 1 ? '1 unreadable line, at' : `${lost.count} unreadable lines, the first at`;
        if (lost.count > 0)
          evidence.limit(`${name} has ${which} line ${lost.first}. ${format.loss}`, format.lossIsInconclusive, true);
        return true;
      },
    };
  }
  return undefined;
}
