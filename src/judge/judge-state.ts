import type {EntryOf, CoverageNote} from '../model/entry.js';
import type {Report} from '../model/report.js';
import type {FailedReconciles} from './failed-reconciles.js';
import type {Findings} from './findings.js';
import type {ObjectStore} from './object-store.js';
import type {Timeline} from './timeline.js';
import type {Trials} from './trials.js';
import type {Writes} from './writes/writes.js';

/** All that the judge has gathered. */
export interface JudgeState {
  store: ObjectStore;
  findings: Findings;
  timeline: Timeline;
  writes: Writes;
  failedReconciles: FailedReconciles;
  metrics: Map<string, Report['metrics'][number]>;
  trials: Trials;
  run?: EntryOf<'run'>;
  end?: EntryOf<'end'>;
  sources: Array<EntryOf<'source'>>;
  fields: Array<EntryOf<'field'>>;
  fieldCounts: Array<EntryOf<'field-counts'>>;
  limits: Array<Omit<CoverageNote, 'type'>>;
  gaps: number;
  now: number;
}
