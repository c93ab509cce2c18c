import type {OldVersionRun} from '../../../controller/controller.js';

/** Stops and starts the controller. */
export interface ControllerHandle {
  /**
   * Whether the run started it, behind the tap. It is then known to be down once `stop` has resolved, and running once
   * `start` has. A user's command may only have asked for that.
   */
  isChildProcess: boolean;
  stop(): Promise<void>;
  kill(): Promise<void>;
  start(): Promise<void>;
  /** Runs the command of `--upgrade-from` in its place, until `stop`. Only a child process has this. */
  startOldVersion?(): Promise<OldVersionRun>;
}
