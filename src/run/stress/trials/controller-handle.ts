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
}
