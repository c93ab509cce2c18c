import {constants, createReadStream, openSync} from 'node:fs';
import {open, stat} from 'node:fs/promises';
import {Socket} from 'node:net';
import {addAbortSignal, type Readable} from 'node:stream';

const CHUNK_BYTES = 1024 * 1024;

/** The bytes of a file, a pipe or stdin, until the signal aborts. Each chunk may overwrite the previous one. */
export async function* bytesOf(path: string, signal: AbortSignal): AsyncGenerator<Buffer, void> {
  if (path === '-') return yield* untilAborted(process.stdin, signal);
  const stats = await stat(path);
  if (stats.isFile()) return yield* chunksOfFile(path, signal);
  // A blocked file read can't be aborted, but a socket read can. Only on Linux does a socket see a named pipe's EOF.
  const stream =
    stats.isFIFO() && process.platform === 'linux'
      ? new Socket({fd: openSync(path, constants.O_RDONLY | constants.O_NONBLOCK), writable: false})
      : createReadStream(path);
  yield* untilAborted(stream, signal);
}

async function* chunksOfFile(path: string, signal: AbortSignal): AsyncGenerator<Buffer, void> {
  const file = await open(path, 'r');
  try {
    const buffer = Buffer.allocUnsafe(CHUNK_BYTES);
    while (!signal.aborted) {
      const {bytesRead} = await file.read(buffer, 0, CHUNK_BYTES, null);
      if (bytesRead === 0) return;
      yield buffer.subarray(0, bytesRead);
    }
  } finally {
    await file.close();
  }
}

async function* untilAborted(stream: Readable, signal: AbortSignal): AsyncGenerator<Buffer, void> {
  try {
    yield* addAbortSignal(signal, stream) as AsyncIterable<Buffer>;
  } catch (error) {
    if (!signal.aborted) throw error;
  }
}
