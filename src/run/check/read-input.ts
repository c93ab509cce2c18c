import {bytesOf} from '../../files/input-bytes.js';
import {decode} from '../../sources/files/decode.js';
import {isDamagedGzip} from '../../sources/files/gunzip.js';
import {OverLimitError} from '../../sources/files/over-limit.js';
import {unreadable} from '../../sources/files/read-head.js';
import {TextLines, withoutColour} from '../../sources/files/text-lines.js';
import {messageOf} from '../../model/user-error.js';
import type {Evidence} from './evidence.js';
import type {Input} from './inputs.js';
import {INPUT_FORMATS} from './readers/index.js';

/** How much of a file is used to detect its format. */
const HEAD = 256 * 1024;
/** A line near the top counts as a title if it has no JSON syntax. */
const TITLE = /^(?![^]*(?:"\s*[:,}]|[{[]"|^"$))/;
const TITLE_LINES = 3;
/** A Markdown code fence, as around text copied from a ticket or a chat. */
const FENCE = /^\s*```\w*\s*$/;

export interface ReadOptions {
  evidence: Evidence;
  signal: AbortSignal;
  note: (text: string) => void;
}

/** Adds a file to the evidence. Returns whether anything in it was recognised. */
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
    throw error instanceof OverLimitError ? error.inFile(input.name) : error;
  }
}

async function* textOf({path, name}: Input, {evidence, signal}: ReadOptions): AsyncGenerator<string> {
  try {
    yield* decode(bytesOf(path, signal));
  } catch (error) {
    if (error instanceof OverLimitError) throw error;
    if (!isDamagedGzip(error)) throw unreadable(name, 'file', error);
    if (signal.aborted) return;
    evidence.addCoverageNote(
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
  for (const format of INPUT_FORMATS) {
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
          evidence.addCoverageNote(
            `${name} has ${which} line ${lost.first}. ${format.unreadableNote}`,
            format.unreadableIsInconclusive,
            true,
          );
        return true;
      },
    };
  }
  return undefined;
}
