import type {Bench} from '../bench.js';
import type {Mode} from '../lab/stage.js';
import type {Trial} from '../lab/trial.js';

/** Something that a real cluster can do to a controller. */
export interface Fault {
  name: string;
  /** As a step reads. */
  text: string;
  /** It restarts the controller, so it must wait for the verdicts of trials that don't. */
  restarts?: boolean;
  /** What it does to the whole controller, and so to every trial that acts meanwhile. */
  mode?(bench: Bench, trial: Trial): Mode;
  /** Begins the part that is this trial's own. Calls `onEffect` whenever it strikes, until the result is called. */
  begin(bench: Bench, trial: Trial, onEffect: () => void): () => Promise<void> | void;
}
