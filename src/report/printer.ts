import type {Entry} from '../model/entry.js';
import type {Notice} from '../model/notice.js';
import {printableJson} from '../model/printable.js';
import type {Report} from '../model/report.js';
import {HeldItems} from './held-items.js';
import {LiveLog} from './live-log.js';
import {ProblemScreen} from './problem-screen.js';
import {isTerminal, styleOf} from './style.js';
import {drawReport} from './terminal.js';

export type Output = 'text' | 'json' | 'jsonl';

/** Prints a run in one `-o` format. */
interface Printer {
  take(notices: Notice[], entry?: Entry): void;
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
  let screen: ProblemScreen | undefined;
  return {
    take(notices, entry) {
      if (log && entry?.type === 'run' && entry.overview) {
        log.qualify();
        if (isTerminal(stream)) screen = new ProblemScreen(stream, (data) => censor.toShow(data));
      }
      for (const notice of notices) (screen ?? log)?.take(notice, Date.now());
    },
    tick: (now) => (screen ?? log)?.advance(now),
    finish(report) {
      screen?.clear();
      log?.flush();
      print(`\n${drawReport(report, style)}`);
    },
  };
}
