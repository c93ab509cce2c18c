import type {Shard} from '../history/entry.js';
import type {KubeObject} from '../history/object.js';
import type {Settings} from '../history/settings.js';
import type {ConnectOptions} from '../kube/connect.js';
import type {ReportFiles} from '../report/files/report-files.js';
import type {Output} from '../report/printer.js';
import type {SandboxOptions} from '../sandbox/sandbox.js';
import type {SourceOptions} from '../sources/live-sources.js';
import type {PlanSummary} from './plan.js';

export interface TargetOptions {
  /** The positional arguments: `deploy/web`, or nothing. */
  target: string[];
  manifests: KubeObject[];
  with: string[];
  vary: string[];
}

export interface StressOptions extends SourceOptions {
  /** Stressed in turn, on one cluster and with one controller. */
  targets: TargetOptions[];
  /** Empty for all that can run. */
  scenarios: string[];
  seed: number;
  shard?: Shard;
  /** The most trials to have under way at once. */
  parallel?: number;
  /** How long may be spent on making failures small. 0 for none. */
  shrinkMs: number;
  /** Shell commands that stop and start a controller that runs elsewhere. */
  restart?: {stop: string; start: string};
  sameNamespace: boolean;
  dryRun: boolean;
  /** Told of a dry run's plans, one for each target, once they are printed. */
  onPlans?(plans: PlanSummary[]): Promise<void>;
  /** A dry run's stdout is taken by something else. */
  planOnStderr?: boolean;
  yes: boolean;
  /** Set to run on a throw-away control plane. */
  sandbox?: Pick<SandboxOptions, 'version' | 'controllers' | 'assets'>;
  connect: ConnectOptions;
  settings: Settings;
  output: Output;
  record?: string;
  reports?: ReportFiles;
  /** The command line that repeats the run. */
  replay?: string[];
  signal: AbortSignal;
}
