import {setFlagsFromString} from 'node:v8';

/**
 * On a machine with memory to spare, V8 lets garbage grow to four times what is live, and its nursery to 48 MB or more.
 * Over a long run that is most of the process. V8 reads these flags afresh at each collection.
 */
export function keepHeapSmall(): void {
  setFlagsFromString('--heap-growing-percent=40');
  setFlagsFromString('--semi-space-growth-factor=1');
  // Waking other threads for a small nursery costs more than it saves.
  setFlagsFromString('--no-parallel-scavenge');
}
