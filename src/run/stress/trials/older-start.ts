import {until, type Clock} from '../../../process/clock.js';
import type {Faults, OlderState} from '../../../tap/faults.js';
import type {Copies} from '../copies/copies.js';
import type {Pace} from './pace.js';
import type {Trial} from './trial.js';

/** A controller may never rest while its cache is behind. This is too short for that to count as a loop. */
const LONGEST_BEHIND_MS = 9000;

interface OlderStartDeps {
  clock: Clock;
  copies: Pick<Copies, 'lastWriteAt'>;
  pace: Pick<Pace, 'quietMs'>;
}

interface Wanted {
  trial: Trial;
  tap: Pick<Faults, 'serveOlder'>;
  state: OlderState;
}

/** Gathers the older states that trials want the controller to find, so that they share its next start. */
export class OlderStart {
  #wanted: Wanted[] = [];

  constructor(private readonly deps: OlderStartDeps) {}

  add(wanted: Wanted): void {
    this.#wanted.push(wanted);
  }

  /** Starts the controller, lets it act on the older states, and then lets it catch up. */
  async around(start: () => Promise<void> | undefined): Promise<void> {
    const {clock, copies, pace} = this.deps;
    const wanted = this.#wanted.splice(0).filter(({trial}) => !trial.tree.closed);
    if (!wanted[0]) return start();
    const catchUp = wanted[0].tap.serveOlder(wanted.map(({state}) => state));
    try {
      await start();
      const startedAt = clock.now();
      // No probe object can be seen yet, so a write for any object may mean that the trials' turn is still to come.
      const lastChangeAt = (): number =>
        Math.max(startedAt, copies.lastWriteAt, ...wanted.map(({trial}) => trial.tree.outputAt ?? 0));
      await until(clock, () => clock.now() - lastChangeAt() >= pace.quietMs, LONGEST_BEHIND_MS);
      for (const {trial} of wanted.filter(({trial}) => !trial.interruption))
        await trial.act('catch-up', 'let that server catch up', () => {});
    } finally {
      catchUp();
    }
  }
}
