import {setImmediate as breathe} from 'node:timers/promises';
import {History} from '../history/history.js';
import {startRecording, type Recorder} from '../history/recording.js';
import type {Settings} from '../history/settings.js';
import {Judge} from '../judge/judge.js';
import type {Notice} from '../judge/notice.js';
import type {Report} from '../judge/report.js';
import {outcomeAt} from '../judge/standing.js';
import {keepHeapSmall} from '../process/small-heap.js';
import type {ReportFiles} from '../report/files/report-files.js';
import {Evidence} from './evidence.js';
import {Filter, type FilterOptions} from './filter.js';
import {gather} from './gather.js';
import {listInputs} from './inputs.js';
import {merge} from './merge.js';

export interface CheckOptions {
  /** Files, folders, or `-` for stdin. */
  paths: string[];
  filter?: FilterOptions;
  /** Those given outrank a recording's own. */
  settings?: Partial<Settings>;
  record?: string;
  reports?: ReportFiles;
  /** Stops reading. What was read by then is still judged. */
  signal?: AbortSignal;
  onNotice?: (notice: Notice) => void;
  /** Remarks on the files that don't bear on the verdict. */
  onNote?: (text: string) => void;
}

/** Signals are only heard between turns of the event loop. */
const ENTRIES_A_TURN = 5000;

/** Judges saved evidence. The only clock is the evidence's own. */
export async function runCheck(options: CheckOptions): Promise<Report> {
  const {paths, record, signal = new AbortController().signal, onNotice, onNote = () => {}} = options;
  keepHeapSmall();
  const inputs = await listInputs(paths, record);
  const evidence = new Evidence(new Filter(options.filter ?? {}));
  let recorder: Recorder | undefined;
  try {
    await gather(paths, inputs, {evidence, signal, note: onNote});
    recorder = record === undefined ? undefined : startRecording(record);
    const [history, judge] = [new History(), new Judge()];
    history.listen((entry) => {
      recorder?.write(entry);
      const notices = judge.take(entry);
      options.reports?.take(entry, notices);
      for (const notice of notices) onNotice?.(notice);
    });
    const isUndecided = (id: string, at: number): boolean => {
      const tree = judge.world.trees.get(id);
      return tree !== undefined && outcomeAt(judge.world, tree, at) === undefined;
    };
    const stoppedReading = signal.aborted;
    let count = 0;
    for (const [draft, at] of merge(evidence, subjectOf(paths), options.settings ?? {}, isUndecided)) {
      history.append(draft, at);
      if (++count % ENTRIES_A_TURN !== 0) continue;
      await breathe();
      if (signal.aborted && !stoppedReading) break;
    }
    return judge.report();
  } finally {
    evidence.pieces.close();
    recorder?.close();
  }
}

function subjectOf(paths: string[]): string {
  const names = paths.map((path) => (path === '-' ? 'stdin' : path));
  return names.length > 3 ? `${names[0]} and ${names.length - 1} more files` : names.join(', ');
}
