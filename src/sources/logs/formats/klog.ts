import {pairsOf} from '../fields.js';
import type {LogFormat} from '../format.js';

const HEADER = /(?:^|\s)[IWEF](\d\d)(\d\d) (\d\d:\d\d:\d\d\.\d+) +\d+ [^\s\]]+:\d+\] /;
/** Unstructured messages give the work queue's key in their text. */
const KEY = /\b[Ss]ync(?:ing)?(?: \w+)? \\?["']?([a-z\d-]+\/[a-z\d.-]+)/;
const DAY_MS = 86_400_000;

/** `E0102 15:04:05.000000 1 file.go:12] "message" key="value"` */
export const klog: LogFormat = (line, now) => {
  const header = HEADER.exec(line);
  if (!header) return undefined;
  const [, month, day, clock] = header;
  const year = new Date(now).getUTCFullYear();
  const at = [year, year - 1]
    .map((each) => Date.parse(`${each}-${month}-${day}T${clock}Z`))
    .find((guess) => guess <= now + DAY_MS);
  return {
    time: at === undefined ? undefined : {at, guessed: true},
    fields: () => ({...pairsOf(line.slice(header.index)), queueKey: KEY.exec(line)?.[1]}),
  };
};
