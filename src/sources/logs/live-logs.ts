import type {SourceOpened} from '../../history/entry.js';
import {LineSplitter} from '../../line-splitter.js';
import {LIMITS} from '../../limits.js';
import {followFile} from '../files/follow-file.js';
import {whyMissing} from '../missing-file.js';
import {doWithout, type OpenSource, type SourceContext} from '../source.js';
import {LogReader} from './log-reader.js';
import {openPodLogs} from './pods/pod-logs.js';
import {workloadNamed} from './pods/workload.js';

const WHAT = 'controller log';

/** Follows one `--logs`: stdin, a file or, where no file has that name, a workload's Pods. */
export async function openLogs(
  context: SourceContext,
  from: string,
  namespace: string,
): Promise<OpenSource | undefined> {
  const {cluster, history, onWrite} = context;
  const source: SourceOpened = {type: 'source', name: 'logs', coverage: 'lower-bound', detail: from};
  /** One for each stream, since a traceback or a repeat belongs to the lines before it. */
  const newListener = (): ((line: string) => void) => {
    const reader = new LogReader();
    // A line's own time may lack a zone, or come from a clock that is not ours.
    return (line) => reader.read(line).hits.forEach(({untimed, ...hit}) => onWrite(hit, Date.now()));
  };

  const onCut = (): void => {
    const message = `--logs ${from} had a line of more than ${LIMITS.lineLength} bytes. Only its start was read.`;
    history.append({type: 'limit', message});
  };

  if (from === '-') {
    history.append({...source, detail: 'stdin'});
    return followStdin(newListener(), onCut);
  }
  const missing = await whyMissing(from, WHAT);
  if (missing !== undefined) {
    const workload = await workloadNamed(from, cluster);
    return workload
      ? openPodLogs(context, source, {...workload, namespace}, newListener, onCut)
      : doWithout(context, source, missing);
  }
  const read = newListener();
  const follower = await followFile(from, {
    what: WHAT,
    onLine(line, _number, cut) {
      if (cut) onCut();
      read(line);
    },
    onError: ({message}) => history.append({type: 'limit', message: `${message} Its later 409s were not seen.`}),
  });
  history.append(source);
  return follower;
}

function followStdin(onLine: (line: string) => void, onCut: () => void): OpenSource {
  const lines = new LineSplitter(onCut);
  const take = (chunk: Buffer): void => [...lines.split(chunk)].forEach(onLine);
  const end = (): void => take(Buffer.from('\n'));
  process.stdin.on('data', take).on('end', end).on('error', end);
  return {close: () => void process.stdin.destroy()};
}
