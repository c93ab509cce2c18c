import type {SourceOpened} from '../history/entry.js';
import type {History} from '../history/history.js';
import type {Cluster} from '../kube/cluster.js';
import type {Progress} from '../report/progress.js';
import type {OnWrite} from './finished-write.js';

/** What every live source works with. */
export interface SourceContext {
  cluster: Cluster;
  history: History;
  progress: Progress;
  /** Takes all that the source sees, and decides what bears on the run. */
  onWrite: OnWrite;
  /** Aborts when the sources stop. */
  signal: AbortSignal;
}

export interface OpenSource {
  /** Records what is left to see. */
  close(): Promise<void> | void;
}

/** The run goes on without a source that the user asked for, so they hear at once, while they can still start again. */
export function doWithout({history, progress}: SourceContext, source: SourceOpened, why: string): undefined {
  history.append({...source, unavailable: why});
  progress.note(`Going on without ${source.name === 'audit' ? '--audit-log' : '--logs'} ${source.detail}. ${why}`);
  return undefined;
}
