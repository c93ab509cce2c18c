export {check, stress, watch} from './library/api.js';
export type {
  CheckOptions,
  DryRunResult,
  Preview,
  ProgressMessage,
  StressOptions,
  WatchOptions,
} from './library/types.js';
export type {Entry} from './model/entry.js';
export type {Notice} from './model/notice.js';
export type {Plan} from './model/plan.js';
export type {Finding, Report, Verdict} from './model/report.js';
