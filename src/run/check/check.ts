import {setImmediate as nextTurn} from 'node:timers/promises';
import type {Entry} from '../../model/entry.js';
import type {Notice} from '../../model/notice.js';
import {History} from '../../model/history.js';
import {startRecording, type Recorder} from '../../files/recording.js';
import type {Settings} from '../../model/settings.js';
import {Judge} from '../../judge/judge.js';
import type {Report} from '../../model/report.js';
import {outcomeAt} from '../../judge/standing.js';
import {Censor} from '../session/censor.js';
import type {Observe} from '../session/observer.js';
import {Evidence} from './evidence.js';
import {Filter, type FilterOptions} from './filter.js';
import {readInputs} from './read-inputs.js';
import {listInputs} from './inputs.js';
import {merge} from './merge.js';

export interface CheckOptions {
  /** Files, folders, or `-` for stdin. */
  paths: string[];
  filter?: FilterOptions;
  /** Those given override a recording's own. */
  settings?: Partial<Settings>;
  record?: string;
  /** Stops reading. What was read by then is still judged. */
  signal?: AbortSignal;
  observe?: Observe;
  /** Remarks on the files that don't bear on the verdict. */
  onNote?: (text: string) => void;
}

/** An abort is only noticed between turns of the event loop. */
const ENTRIES_PER_TURN = 5000;

/** Judges saved evidence. The only clock is the evidence's own. */
export async function runCheck(options: CheckOptions): Promise<Report> {
  // Every Secret in the evidence is read before the first entry, so no output has to wait, and none is shown too early.
  const censor = new Censor();
  const observer = options.observe?.({toShow: (data) => censor.toShow(data), notePrinted() {}});
  const report = await judgeFiles(options, censor, (notices, entry) => {
    observer?.take(notices, entry);
    observer?.tick(Infinity);
  });
  await observer?.finish(report);
  return report;
}

async function judgeFiles(
  options: CheckOptions,
  censor: Censor,
  show: (notices: Notice[], entry: Entry) => void,
): Promise<Report> {
  const {paths, record, signal = new AbortController().signal, onNote = () => {}} = options;
  const inputs = await listInputs(paths, record);
  const evidence = new Evidence(new Filter(options.filter ?? {}));
  let recorder: Recorder | undefined;
  try {
    await readInputs(paths, inputs, {evidence, signal, note: onNote});
    recorder = record === undefined ? undefined : startRecording(record);
    const [history, judge] = [new History(), new Judge()];
    history.listen((appended) => {
      const entry = censor.admit(appended);
      recorder?.write(censor.toRecord(entry));
      show(judge.take(entry), entry);
    });
    const isUndecided = (id: string, at: number): boolean => {
      const tree = judge.store.trees.get(id);
      return tree !== undefined && outcomeAt(judge.store, tree, at) === undefined;
    };
    const stoppedReading = signal.aborted;
    let count = 0;
    for (const [draft, at] of merge(evidence, subjectOf(paths), options.settings ?? {}, isUndecided)) {
      if (draft.type === 'end') for (const limit of censor.limits()) history.append(limit, at);
      history.append(draft, at);
      if (++count % ENTRIES_PER_TURN !== 0) continue;
      await nextTurn();
      if (signal.aborted && !stoppedReading) break;
    }
    return censor.toShow(judge.report());
  } finally {
    evidence.entries.close();
    recorder?.close();
  }
}

function subjectOf(paths: string[]): string {
  const names = paths.map((path) => (path === '-' ? 'stdin' : path));
  return names.length > 3 ? `${names[0]} and ${names.length - 1} more files` : names.join(', ');
}
