import type {Notice} from '../judge/notice.js';
import type {Report} from '../judge/report.js';
import {LiveLog} from './live-log.js';
import {printableJson} from './printable.js';
import {styleOf} from './style.js';
import {drawReport} from './terminal.js';

export type Output = 'text' | 'json' | 'jsonl';

/** What one `-o` format puts on stdout. */
export interface Printer {
  notice(notice: Notice): void;
  /** Called often, for output that waits. */
  tick(): void;
  report(report: Report): void;
}

export function printerFor(output: Output, live: boolean, stream: NodeJS.WriteStream): Printer {
  const print = (text: string): void => void stream.write(`${text}\n`);
  const silent = {notice: () => {}, tick: () => {}};
  if (output === 'json') return {...silent, report: (report) => print(printableJson(report, 2))};
  if (output === 'jsonl') {
    const line = (value: Notice | Report): void => print(printableJson(value));
    return {...silent, notice: line, report: line};
  }
  const style = styleOf(stream);
  const log = live ? new LiveLog((lines) => print(lines.join('\n')), style) : undefined;
  return {
    notice: (notice) => log?.take(notice, Date.now()),
    tick: () => log?.advance(Date.now()),
    report(report) {
      log?.flush();
      print(`\n${drawReport(report, style)}`);
    },
  };
}
