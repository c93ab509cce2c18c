import {exitStatus, type ExecResult} from './exec.js';

type StreamName = 'error' | 'stdin' | 'stdout' | 'stderr' | 'resize';

/** What to send on each stream that a client asked for, in the order in which client-go opens them. */
export type ExecStreams = Map<StreamName, string>;

/** `query` is that of the API server's request to the kubelet. */
export function execStreams(query: URLSearchParams, {stdout, stderr, exitCode}: ExecResult): ExecStreams {
  const wants = (name: string): boolean => query.get(name) === '1';
  const streams: ExecStreams = new Map([['error', exitStatus(exitCode)]]);
  if (wants('input')) streams.set('stdin', '');
  // A terminal has one output for both.
  if (wants('output')) streams.set('stdout', wants('tty') ? stdout + stderr : stdout);
  if (wants('tty')) streams.set('resize', '');
  else if (wants('error')) streams.set('stderr', stderr);
  return streams;
}
