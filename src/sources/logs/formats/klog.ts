import {pairsOf} from '../fields.js';
import type {LogFormat} from '../format.js';

const HEADER = /(?:^|\s)[IWEF](\d\d)(\d\d) (\d\d:\d\d:\d\d\.\d+) +\d+ ([^\s\]]+):\d+\] /;
/** klogr puts the logger's name before its quoted keys. */
const LOGGER = /^(?:\S*\/)?([\w.-]+?):? "(?:msg|level|caller)"=/;
/** Kubernetes names its controllers' files after them. */
const FILE = /^(\w+)_controller\.go$/;
/** Unstructured messages give the work queue's key in their text. */
const KEY = /\b[Ss]ync(?:ing)?(?: \w+)? \\?["']?([a-z\d-]+\/[a-z\d.-]+)/;
const DAY_MS = 86_400_000;

/** `E0102 15:04:05.000000 1 file.go:12] "message" key="value"` */
export const klog: LogFormat = (line, now) => {
  const header = HEADER.exec(line);
  if (!header) return undefined;
  const [start, month, day, clock, file = ''] = header;
  const year = new Date(now).getUTCFullYear();
  const at = [year, year - 1]
    .map((each) => Date.parse(`${each}-${month}-${day}T${clock}Z`))
    .find((guess) => guess <= now + DAY_MS);
  return {
    time: at === undefined ? undefined : {at, guessed: true},
    fields() {
      const text = line.slice(header.index + start.length);
      const writer = LOGGER.exec(text)?.[1] ?? FILE.exec(file)?.[1]?.replaceAll('_', '-').concat('-controller');
      return {...pairsOf(text), queueKey: KEY.exec(line)?.[1], writer};
    },
  };
};
