import {randomUUID} from 'node:crypto';
import {closeSync, openSync, readSync, realpathSync, renameSync, rmSync, statSync, writeFileSync} from 'node:fs';
import {dirname, join} from 'node:path';
import {StringDecoder} from 'node:string_decoder';

const CHUNK_BYTES = 1024 * 1024;

/** Passes each line of a file that we wrote through `revise`. It needs no room on the disk unless a line changes. */
export function reviseLines(path: string, revise: (line: string) => string): void {
  const stats = statSync(path, {throwIfNoEntry: false});
  if (!stats?.isFile() || !changesAny(path, revise)) return;
  const real = realpathSync(path);
  const temporary = join(dirname(real), `.recording-${randomUUID()}.tmp`);
  const file = openSync(temporary, 'wx', stats.mode);
  try {
    for (const line of linesOf(real)) writeFileSync(file, `${revise(line)}\n`);
    renameSync(temporary, real);
  } finally {
    rmSync(temporary, {force: true});
    closeSync(file);
  }
}

function changesAny(path: string, revise: (line: string) => string): boolean {
  for (const line of linesOf(path)) if (revise(line) !== line) return true;
  return false;
}

/** A last line that a full disk cut short is left out. */
function* linesOf(path: string): Generator<string> {
  const file = openSync(path, 'r');
  try {
    const [chunk, decoder] = [Buffer.alloc(CHUNK_BYTES), new StringDecoder()];
    for (let rest = '', length; (length = readSync(file, chunk)) > 0;) {
      const lines = (rest + decoder.write(chunk.subarray(0, length))).split('\n');
      rest = lines.pop() ?? '';
      yield* lines;
    }
  } finally {
    closeSync(file);
  }
}
