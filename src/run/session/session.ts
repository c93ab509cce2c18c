import {conceal} from '../../model/conceal.js';
import type {RunEnded} from '../../model/entry.js';
import {History} from '../../model/history.js';
import {startRecording} from '../../files/recording.js';
import {Judge} from '../../judge/judge.js';
import type {Report} from '../../model/report.js';
import {Censor} from './censor.js';
import type {Observe} from './observer.js';
import type {Progress} from '../../model/progress.js';

export interface SessionOptions {
  /** Where to save the history. */
  record?: string;
  progress: Progress;
  observe: Observe;
}

/** One run's history, wired to the judge, the recording and the observer. */
export interface Session {
  history: History;
  judge: Judge;
  progress: Progress;
  /** Aborted if the recording can no longer be written. `finish` then throws. */
  failed: AbortSignal;
  /** Ends the history, gives the observer the report and closes the recording. */
  finish(reason: RunEnded['reason']): Promise<Report>;
  /** Stops with no report. It does nothing after `finish`, so it suits a `finally`. */
  abandon(): void;
}

const TICK_MS = 100;

export function openSession(options: SessionOptions): Session {
  const {record} = options;
  const failure = new AbortController();
  const recorder = record === undefined ? undefined : startRecording(record, () => failure.abort());
  const [history, judge, censor] = [new History(), new Judge(), new Censor()];
  const progress = concealing(options.progress, censor);
  const observer = options.observe(censor);
  let open = true;

  history.listen((appended) => {
    if (!open) return;
    const entry = censor.admit(appended);
    recorder?.write(censor.toRecord(entry));
    observer.take(judge.take(entry), entry);
  });
  const ticker = setInterval(() => {
    observer.take(judge.advance(Date.now()));
    observer.tick(Date.now());
  }, TICK_MS).unref();

  const close = (): void => {
    open = false;
    clearInterval(ticker);
    progress.stop();
  };
  const closeRecording = (): void =>
    recorder?.close(censor.isRecordingStale ? (entry) => censor.toRecord(entry) : undefined);
  return {
    history,
    judge,
    progress,
    failed: failure.signal,
    async finish(reason) {
      for (const limit of censor.limits()) history.append(limit);
      history.append({type: 'end', reason});
      close();
      const report = censor.toShow(judge.report());
      await observer.finish(report);
      closeRecording();
      return report;
    },
    abandon() {
      if (open) observer.tick(Infinity);
      close();
      try {
        closeRecording();
      } catch {
        // Whatever made the caller give up is the error to show.
      }
    },
  };
}

/** Progress may quote the controller's output, and so a Secret's value. */
function concealing(progress: Progress, censor: Censor): Progress {
  const shown = (text: string): string => {
    const concealed = conceal(text);
    censor.notePrinted(concealed);
    return concealed;
  };
  return {...progress, update: (text) => progress.update(shown(text)), note: (text) => progress.note(shown(text))};
}
