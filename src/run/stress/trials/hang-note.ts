import type {NewEntry} from '../../../model/entry.js';
import {showDuration} from '../../../model/words.js';

/** For the history. `leftOut` is a sentence on what the run goes on without. */
export function hangNote(timeoutMs: number, lastLine: string | undefined, leftOut: string): NewEntry {
  const sentences = [
    `The controller stopped reacting to any object for ${showDuration(timeoutMs)}, and was restarted. The trials under way got no verdict.`,
    leftOut,
    'It may be deadlocked, or blocked in a call to its application.',
    lastLine && `Its last line was: ${lastLine}`,
  ];
  return {type: 'limit', message: sentences.filter(Boolean).join(' '), inconclusive: true};
}
