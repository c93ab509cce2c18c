import type {SourceOpened} from '../../model/entry.js';
import {LineSplitter} from '../../files/line-splitter.js';
import {LIMITS} from '../../model/limits.js';
import {ChunkDecoder} from '../../files/text.js';
import {followFile} from '../files/follow-file.js';
import {whyMissing} from '../files/missing-file.js';
import {continueWithout, type OpenSource, type SourceContext} from '../source.js';
import {linesIn} from './exported-lines.js';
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
  /** Each stream needs its own, since a stack trace or a repeated 409 depends on the lines before it. */
  const newListener = (pod?: string): ((line: string) => void) => {
    const reader = new LogReader();
    // Use our own clock: a line's time may lack a zone, or come from a machine whose clock differs.
    return (line) => {
      for (const {text, ...envelope} of linesIn(line)) {
        const {conflicts, failure} = reader.read(text, {...envelope, pod: pod ?? envelope.pod});
        for (const {untimed, ...conflict} of conflicts) onWrite(conflict, Date.now());
        if (failure) history.append(failure);
      }
    };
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
      : continueWithout(context, source, missing);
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
  const [decoder, lines] = [new ChunkDecoder(), new LineSplitter(onCut)];
  const take = (text: string): void => [...lines.split(Buffer.from(text))].forEach(onLine);
  const end = (): void => take('\n');
  process.stdin
    .on('data', (chunk: Buffer) => take(decoder.write(chunk)))
    .on('end', end)
    .on('error', end);
  return {close: () => void process.stdin.destroy()};
}
