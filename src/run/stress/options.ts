import type {Shard} from '../../model/entry.js';
import type {KubeObject} from '../../model/object.js';
import type {Settings} from '../../model/settings.js';
import type {ConnectOptions} from '../../kube/connect.js';
import type {SandboxOptions} from '../../sandbox/sandbox.js';
import type {SourceOptions} from '../session/live-sources.js';
import type {SessionOptions} from '../session/session.js';
import type {OutlineSummary} from './outline.js';

export interface TargetOptions {
  /** The positional arguments: `deploy/web`, or nothing. */
  target: string[];
  manifests: KubeObject[];
  with: string[];
  vary: string[];
}

export interface StressOptions extends SourceOptions, SessionOptions {
  /** Stressed in turn, on one cluster and with one controller. */
  targets: TargetOptions[];
  /** A sentence on each file that was passed over among the manifests. */
  passedOver?: string[];
  /** Empty for all that can run. */
  scenarios: string[];
  /** Plans to run in place of the scenarios: each a file, a folder, or the text of a plan, which begins with `{`. */
  plans?: string[];
  /** The folder to save each finding's plan in. */
  savePlans?: string;
  seed: number;
  shard?: Shard;
  /** The most trials to have under way at once. */
  parallel?: number;
  /** How long the run may take, from its first fresh object. Infinity for no bound, and absent for the default. */
  budgetMs?: number;
  /** The workload that the controller's command stands in for: `TYPE/NAME[/CONTAINER]` or `none`. Absent to find it. */
  operator?: string;
  /** How long may be spent on making failures small. 0 for none. */
  shrinkMs: number;
  /** Shell commands that stop and start a controller that runs elsewhere. */
  restart?: {stop: string; start: string};
  sameNamespace: boolean;
  /** Lets the controller that the run starts see and change the user's objects. */
  unconfined: boolean;
  /** The user's objects that copies may refer to, as `TYPE/NAME` or `TYPE`. */
  allowedReferences: string[];
  dryRun: boolean;
  /** Called before anything is created outside a sandbox. It throws unless the user agrees. */
  confirm: (plans: OutlineSummary[]) => Promise<void>;
  /** Set to run on a throw-away control plane. */
  sandbox?: Pick<SandboxOptions, 'version' | 'controllers' | 'assets' | 'execReplies'>;
  connect: ConnectOptions;
  settings: Settings;
  /** The command line that repeats the run. */
  replay?: string[];
  signal: AbortSignal;
}
