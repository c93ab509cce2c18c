import {getHeapStatistics, setFlagsFromString} from 'node:v8';

/** The garbage to allow between full collections, as far as these shares of the heap permit. Less costs more CPU. */
const GARBAGE_BYTES = 16e6;
const [LEAST_PERCENT, MOST_PERCENT] = [10, 40];
const ADJUST_MS = 1000;

/**
 * On a machine with memory to spare, V8 lets garbage grow to four times what is live, and its nursery to 48 MB or more.
 * Over a long run that is most of the process. V8 reads these flags afresh at each collection.
 */
export function keepHeapSmall(): void {
  limitGarbage();
  setInterval(limitGarbage, ADJUST_MS).unref();
  setFlagsFromString('--semi-space-growth-factor=1');
  // Waking other threads for a small nursery costs more than it saves.
  setFlagsFromString('--no-parallel-scavenge');
}

function limitGarbage(): void {
  const percent = Math.round((100 * GARBAGE_BYTES) / getHeapStatistics().used_heap_size);
  setFlagsFromString(`--heap-growing-percent=${Math.max(LEAST_PERCENT, Math.min(MOST_PERCENT, percent))}`);
}
