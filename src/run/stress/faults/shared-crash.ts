import type {CrashShare, FaultContext} from './fault.js';

/** The controller retries the refused writes of every trial that waits for the kill, which slows the rest. */
const MOST_TRIALS_FOR_ONE_KILL = 12;

/**
 * Lets many trials share one kill and one restart. A trial that has had its write refuses the controller's later ones, so
 * its objects stay as a kill at that moment would have left them. The kill comes when no trial is left waiting.
 */
export class SharedCrash {
  /** In the mode's name, so that a trial that comes after a kill waits for the restart. */
  #round = 0;
  #joined = 0;
  readonly #waiting = new Set<CrashShare>();
  readonly #struck: Array<() => void> = [];
  #killing?: Promise<void>;

  constructor(private readonly controller: Pick<FaultContext['controller'], 'kill' | 'start'>) {}

  join(): CrashShare {
    if (this.#joined === MOST_TRIALS_FOR_ONE_KILL) this.#nextRound();
    this.#joined++;
    const share: CrashShare = {
      mode: {
        name: `crash ${this.#round}`,
        end: async () => {
          await this.#kill();
          await this.controller.start();
        },
      },
      strike: async (onKilled) => {
        this.#struck.push(onKilled);
        share.leave();
        if (this.#waiting.size === 0) await this.#kill();
      },
      leave: () => void this.#waiting.delete(share),
    };
    this.#waiting.add(share);
    return share;
  }

  async #kill(): Promise<void> {
    const struck = this.#struck.splice(0);
    if (struck.length === 0) return this.#killing;
    this.#nextRound();
    await (this.#killing = this.controller.kill());
    for (const onKilled of struck) onKilled();
  }

  #nextRound(): void {
    this.#round++;
    this.#joined = 0;
  }
}
