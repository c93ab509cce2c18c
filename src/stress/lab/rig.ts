import type {Faults} from '../../tap/faults.js';

/** Stops and starts the controller. */
export interface Switch {
  /** Whether the controller is surely down once `stop` has resolved. A user's command may only have asked for that. */
  prompt: boolean;
  stop(): Promise<void>;
  kill(): Promise<void>;
  start(): Promise<void>;
}

/** The means of provoking the controller that this run has. */
export interface Rig {
  tap?: {faults: Faults; watched(): Set<string>};
  controller?: Switch;
  collectsGarbage: boolean;
}
