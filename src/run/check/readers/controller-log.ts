import {createHash} from 'node:crypto';
import {JsonRecords} from '../../../sources/files/json-records.js';
import {wholeLines, withoutColour} from '../../../sources/files/text-lines.js';
import {LogReader} from '../../../sources/logs/log-reader.js';
import type {InputFormat} from './reader.js';

/** JSON that is not one object a line, after a title at most: pretty-printed, in an array, or run together. */
const RESHAPED = /^\s*(?:[^\n{]*\n\s*)?(?:\[\s*\{\s*"|\{\s*\n\s*"|\{".*\}\s?\{")/;

export const controllerLog: InputFormat = {
  unreadableNote: 'They are in no known log format, and hold no 409 message.',
  open(head, {name, evidence, unreadable}) {
    const reader = new LogReader();
    let recognised = false;
    let lastAt: number | undefined;
    /**
     * How often each 409's line has occurred at `lastAt`. With coarse timestamps, separate 409s can have identical
     * lines.
     */
    const repeats = new Map<string, number>();

    function identify(text: string): string {
      const hash = createHash('sha256').update(withoutColour(text).trim()).digest('base64');
      const count = (repeats.get(hash) ?? 0) + 1;
      repeats.set(hash, count);
      return `${lastAt} ${hash} ${count}`;
    }

    function read(text: string, line: number): void {
      const {recognised: known, at, conflicts} = reader.read(text);
      if (known || conflicts.length > 0) recognised = true;
      else if (text.trim() !== '') unreadable(text, line);
      if (at !== undefined && at !== lastAt) {
        evidence.cover((lastAt = at));
        repeats.clear();
      }
      for (const conflict of conflicts)
        evidence.addWrite({...conflict}, lastAt, lastAt === undefined ? undefined : identify(text));
    }

    const records = RESHAPED.test(head)
      ? new JsonRecords({record: (value, line) => read(JSON.stringify(value), line), unparsed: read})
      : undefined;
    return {
      write: records ? (text, line, more) => records.write(text, line, more) : wholeLines(read),
      end() {
        records?.end();
        if (recognised) evidence.sources.push({type: 'source', name: 'logs', coverage: 'lower-bound', detail: name});
        return recognised;
      },
    };
  },
};
