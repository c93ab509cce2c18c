import {pairsOf} from '../fields.js';
import type {LogFormat} from '../format.js';
import {parseTime} from '../../files/time.js';

const LEVEL = /(?:^|\s)level=\w+ /;
const TIME = /(?:^|\s)(?:time|ts)=(?:"([^"]+)"|(\S+))/;
const TERMINAL = /(?:^|\s)(?:TRAC|DEBU|INFO|WARN|ERRO|FATA|PANI)\[(\d[^\]]{0,100})\] /;

/** `time="…" level=error msg="…"`, or on a terminal `ERRO[0012] message key=value`. */
export const logrus: LogFormat = (line) => {
  const terminal = TERMINAL.exec(line);
  const level = line.search(LEVEL);
  if (!terminal && (level === -1 || !line.includes(' msg=', level))) return undefined;
  const [, quoted, bare] = terminal ?? TIME.exec(line) ?? [];
  return {time: parseTime(quoted ?? bare), fields: () => pairsOf(line)};
};
