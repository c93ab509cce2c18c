import type {Settings} from '../history/settings.js';
import type {ConnectOptions} from '../kube/connect.js';
import type {Output} from '../report/printer.js';
import type {SandboxOptions} from '../sandbox/sandbox.js';
import type {SourceOptions} from '../sources/live-sources.js';

export interface StressOptions extends SourceOptions {
  /** The positional arguments: `deploy/web`, or nothing. */
  target: string[];
  with: string[];
  vary: string[];
  /** Empty for all that can run. */
  scenarios: string[];
  seed: number;
  /** The most trials to have under way at once. */
  parallel?: number;
  sameNamespace: boolean;
  dryRun: boolean;
  yes: boolean;
  /** Set to run on a throw-away control plane. */
  sandbox?: Pick<SandboxOptions, 'version' | 'controllers' | 'assets'>;
  connect: ConnectOptions;
  settings: Settings;
  output: Output;
  record?: string;
  /** The command line that repeats the run. */
  replay?: string[];
  signal: AbortSignal;
}
