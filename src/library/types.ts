import type {Entry} from '../model/entry.js';
import type {Notice} from '../model/notice.js';
import type {OutlineSummary} from '../run/stress/outline.js';
import type {Assertions} from './config/merge.js';
import type {Config} from './config/schema.js';
import type {checkOptions, stressOptions, watchOptions} from './options/declarations.js';
import type {Written} from './options/option.js';

/** What a stress run will create and try, for one target. */
export type Preview = OutlineSummary;

export interface ProgressMessage {
  /** A `status` says what is going on now, and replaces the last one. A `note` is worth keeping. */
  type: 'status' | 'note';
  text: string;
}

/** If a callback throws, the run ends, cleans up and rejects with that error. */
export interface SharedOptions extends Assertions {
  /** A reconcile.yaml to take the other options from. Without this, no such file is read. */
  config?: string;
  /** Ends the run as Ctrl-C does. It resolves to a report if there is anything to judge, and otherwise rejects. */
  signal?: AbortSignal;
  /** Gets each entry of the history. In a live run it comes a second late, so that Secrets can be hidden in it. */
  onEntry?: (entry: Entry) => unknown;
  /** Gets each line that `-o jsonl` prints before the report. */
  onNotice?: (notice: Notice) => unknown;
  /** Gets what the command prints on stderr. */
  onProgress?: (message: ProgressMessage) => unknown;
}

export interface CheckOptions extends SharedOptions, Written<typeof checkOptions> {
  /** Recordings, audit logs and controller logs, or folders of them. */
  files: string | string[];
}

export interface WatchOptions extends SharedOptions, Written<typeof watchOptions>, Pick<Config, 'command'> {
  /** As on the command line: `'deploy/web'`, `'widgets'` or `['deploy/web', 'deploy/api']`. `'all'` looks for what is wrong. */
  targets?: string | string[];
}

export interface StressOptions
  extends
    SharedOptions,
    Omit<Written<typeof stressOptions>, 'vary'>,
    Partial<Pick<Config, 'version' | 'target' | 'targets' | 'vary' | 'command' | 'exec'>> {
  /** Asked before anything is created outside a sandbox, unless `yes` is set. Only `true` is consent. */
  confirm?: (previews: Preview[]) => boolean | Promise<boolean>;
}

/** What a dry run prints with `-o json`. */
export interface DryRunResult {
  plans: Preview[];
}
