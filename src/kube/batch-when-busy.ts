import type {Readable} from 'node:stream';

const WINDOW_MS = 1000;
/** A stream is busy at this many chunks per window. A burst of updates to one object makes fewer. */
const BUSY_CHUNKS = 150;
const BATCH_MS = 30;

/** Reads a stream in batches once it has been busy for a second. Reading chunks one at a time costs far more CPU. */
export function batchWhenBusy(stream: Readable, now: () => number = Date.now): void {
  let window = {start: now(), chunks: 0};
  let busy = false;
  let pausing = false;
  stream.on('data', () => {
    const elapsed = now() - window.start;
    if (elapsed >= WINDOW_MS)
      [busy, window] = [window.chunks / elapsed >= BUSY_CHUNKS / WINDOW_MS, {start: now(), chunks: 0}];
    window.chunks++;
    if (!busy || pausing) return;
    pausing = true;
    // Pause on the next turn, so that the chunks already buffered are read first.
    setImmediate(() => {
      stream.pause();
      setTimeout(() => {
        pausing = false;
        stream.resume();
      }, BATCH_MS);
    });
  });
}
