import {conceal} from '../history/conceal.js';
import type {RunEnded} from '../history/entry.js';
import {History} from '../history/history.js';
import {startRecording} from '../history/recording.js';
import {Judge} from '../judge/judge.js';
import type {Notice} from '../judge/notice.js';
import type {Report} from '../judge/report.js';
import {Censor} from './censor.js';
import type {ReportFiles} from './files/report-files.js';
import {printerFor, type Output} from './printer.js';
import {startProgress, type Progress} from './progress.js';

export interface SessionOptions {
  output: Output;
  /** Where to save the history. */
  record?: string;
  reports?: ReportFiles;
  /** Whether text output has a live log. */
  live: boolean;
}

/** One run's history, wired to the judge, the recording and the screen. */
export interface Session {
  history: History;
  judge: Judge;
  progress: Progress;
  /** Aborted if the recording can no longer be written. `finish` then throws. */
  failed: AbortSignal;
  /** Ends the history, prints the report, writes its files and closes the recording. */
  finish(reason: RunEnded['reason']): Promise<Report>;
  /** Stops with no report. It does nothing after `finish`, so it suits a `finally`. */
  abandon(): void;
}

const TICK_MS = 100;

// eslint-disable-next-line @typescript-eslint/require-await -- a bad path is a rejection, as in the other set-up steps
export async function openSession({output, record, reports, live}: SessionOptions): Promise<Session> {
  const failure = new AbortController();
  const recorder = record === undefined ? undefined : startRecording(record, () => failure.abort());
  const [history, judge, progress] = [new History(), new Judge(), concealing(startProgress())];
  const censor = new Censor(judge.world);
  const printer = printerFor(output, live, process.stdout);
  let open = true;

  const show = (notices: Notice[]): void => notices.forEach((notice) => printer.notice(notice));
  history.listen((appended) => {
    if (!open) return;
    const entry = censor.admit(appended);
    recorder?.write(censor.toRecord(entry));
    const notices = censor.toShow(judge.take(entry));
    reports?.take(censor.toShow(entry), notices);
    show(notices);
  });
  const ticker = setInterval(() => {
    const notices = censor.toShow(judge.advance(Date.now()));
    reports?.takeNotices(notices);
    show(notices);
    printer.tick();
  }, TICK_MS).unref();

  const close = (): void => {
    open = false;
    clearInterval(ticker);
    progress.stop();
  };
  return {
    history,
    judge,
    progress,
    failed: failure.signal,
    async finish(reason) {
      history.append({type: 'end', reason});
      close();
      const report = censor.toShow(judge.report());
      printer.report(report);
      await reports?.write(report);
      recorder?.close();
      return report;
    },
    abandon() {
      close();
      try {
        recorder?.close();
      } catch {
        // Whatever made the caller give up is the error to show.
      }
    },
  };
}

/** Progress quotes the controller's output. */
function concealing(progress: Progress): Progress {
  return {...progress, update: (text) => progress.update(conceal(text)), note: (text) => progress.note(conceal(text))};
}
