import type {Readable} from 'node:stream';

const WINDOW_MS = 1000;
/** Chunks in a window. More than any burst on one object makes. */
const BUSY = 150;
const GATHER_MS = 30;

/** Takes a stream's chunks in batches once it has been busy for a second. One at a time, each costs far more CPU. */
export function gatherWhenBusy(stream: Readable, now: () => number = Date.now): void {
  let window = {start: now(), chunks: 0};
  let busy = false;
  let pausing = false;
  stream.on('data', () => {
    const elapsed = now() - window.start;
    if (elapsed >= WINDOW_MS) [busy, window] = [window.chunks / elapsed >= BUSY / WINDOW_MS, {start: now(), chunks: 0}];
    window.chunks++;
    if (!busy || pausing) return;
    pausing = true;
    // Only once all that was gathered has been taken.
    setImmediate(() => {
      stream.pause();
      setTimeout(() => {
        pausing = false;
        stream.resume();
      }, GATHER_MS);
    });
  });
}
