import type {IsVisible} from './hide-objects.js';
import type {Denial} from './send-status.js';
import type {OpenGate} from './stream-faults.js';

/** How the tap treats a request that stores nothing. */
export interface StreamHandling {
  /** For a watch: applies delays and holds to it. */
  openGate?: OpenGate;
  /** For a list or watch of a kind whose objects outside the run are hidden. */
  isVisible?: IsVisible;
  /** For a list that the tap answers itself: the reply, in JSON. */
  list?: Buffer;
  /** Resolves to a Status if the request must not be forwarded. */
  denial?: Promise<Denial | undefined>;
}
