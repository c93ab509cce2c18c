import type {ConnectOptions} from '../kube/connect.js';
import type {Progress} from '../model/progress.js';
import type {Observe} from '../run/session/observer.js';
import type {NameOf} from './options/option.js';

/** All that a command needs from its caller besides the options: the CLI gives a terminal, and the library callbacks. */
export interface Host {
  /** Ends the run early. It then cleans up, and gives a report if there is anything to judge. */
  signal: AbortSignal;
  progress: Progress;
  /** Whether each progress update stays as a line in a log. */
  logsProgress?: boolean;
  observe: Observe;
  nameOf: NameOf;
  /** The config file that the options came from, which no report may overwrite. */
  configPath?: string;
  /** For a credential plugin that prompts. */
  terminal?: ConnectOptions['terminal'];
}
