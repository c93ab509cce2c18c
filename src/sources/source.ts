import type {SourceOpened} from '../model/entry.js';
import type {History} from '../model/history.js';
import type {Cluster} from '../kube/cluster.js';
import type {Progress} from '../model/progress.js';
import type {OnWrite} from '../kube/finished-write.js';

/** What every live source works with. */
export interface SourceContext {
  cluster: Cluster;
  history: History;
  progress: Progress;
  /** Receives every write that the source sees, and filters out those unrelated to the run. */
  onWrite: OnWrite;
  /** Aborts when the sources stop. */
  signal: AbortSignal;
}

export interface OpenSource {
  /** Records any remaining data, and stops. */
  close(): Promise<void> | void;
}

/** Continues without a source that the user asked for. Warns at once, while restarting is still cheap. */
export function continueWithout({history, progress}: SourceContext, source: SourceOpened, why: string): undefined {
  history.append({...source, unavailable: why});
  progress.note(`Continuing without ${source.name === 'audit' ? '--audit-log' : '--logs'} ${source.detail}. ${why}`);
  return undefined;
}
