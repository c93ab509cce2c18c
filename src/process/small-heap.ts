import {getHeapStatistics, setFlagsFromString} from 'node:v8';

/** The garbage to allow between full collections, kept within these percentages of the heap. Less costs more CPU. */
const GARBAGE_BYTES = 16e6;
const [LEAST_PERCENT, MOST_PERCENT] = [10, 40];
const ADJUST_MS = 1000;

/**
 * On a machine with memory to spare, V8 lets garbage grow to four times what is live, and its young generation to 48 MB
 * or more. Over a long run that is most of our memory. V8 rereads these flags at each collection. They apply to the
 * whole process, so only a command may call this, and never the library.
 */
export function keepHeapSmall(): void {
  limitGarbage();
  setInterval(limitGarbage, ADJUST_MS).unref();
  setFlagsFromString('--semi-space-growth-factor=1');
  // Waking other threads for a small young generation costs more than it saves.
  setFlagsFromString('--no-parallel-scavenge');
}

function limitGarbage(): void {
  const percent = Math.round((100 * GARBAGE_BYTES) / getHeapStatistics().used_heap_size);
  setFlagsFromString(`--heap-growing-percent=${Math.max(LEAST_PERCENT, Math.min(MOST_PERCENT, percent))}`);
}
