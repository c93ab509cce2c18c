import type {Notice} from '../model/notice.js';
import {printableJson} from '../model/printable.js';
import type {Report} from '../model/report.js';
import {HeldItems} from './held-items.js';
import {LiveLog} from './live-log.js';
import {styleOf} from './style.js';
import {drawReport} from './terminal.js';

export type Output = 'text' | 'json' | 'jsonl';

/** Prints a run in one `-o` format. */
interface Printer {
  take(notices: Notice[]): void;
  /** Prints the notices that have waited long enough. */
  tick(now: number): void;
  finish(report: Report): void;
}

interface Censor {
  toShow<Data>(data: Data): Data;
  notePrinted(text: string): void;
}

/** Notices wait for a moment, and go through the censor as they are printed. `live` gives text output a live log. */
export function printerFor(output: Output, live: boolean, stream: NodeJS.WriteStream, censor: Censor): Printer {
  const print = (text: string): void => void stream.write(`${text}\n`);
  const printLive = (text: string): void => {
    censor.notePrinted(text);
    print(text);
  };
  if (output === 'json') return {take() {}, tick() {}, finish: (report) => print(printableJson(report, 2))};
  if (output === 'jsonl') {
    const held = new HeldItems<Notice>((notice) => printLive(printableJson(censor.toShow(notice))));
    return {
      take: (notices) => notices.forEach((notice) => held.add(notice)),
      tick: (now) => held.release(now),
      finish(report) {
        held.release(Infinity);
        print(printableJson(report));
      },
    };
  }
  const style = styleOf(stream);
  const log = live
    ? new LiveLog(
        (lines) => printLive(lines.join('\n')),
        style,
        (line) => censor.toShow(line),
      )
    : undefined;
  return {
    take: (notices) => notices.forEach((notice) => log?.take(notice, Date.now())),
    tick: (now) => log?.advance(now),
    finish(report) {
      log?.flush();
      print(`\n${drawReport(report, style)}`);
    },
  };
}
