import {messageOf, UserError} from '../../user-error.js';
import type {Canary} from './canary.js';
import type {Lab} from './lab.js';
import type {References} from './references.js';
import type {Mode} from './stage.js';
import type {Trial} from './trial.js';

/** Long enough for trials that were let through together to share one restart. */
const GATHER_MS = 150;

/** Restarts the controller. A restart repairs what an edge-triggered controller missed, so it waits for the other verdicts. */
export class Restarts {
  /** Trials that a restart could still turn from a failure into a pass. */
  readonly undecided = new Set<Trial>();

  readonly offline: Mode = {
    name: 'offline',
    begin: async () => {
      await this.lab.sleep(GATHER_MS);
      await this.#stop();
    },
    end: () => this.start(),
  };

  constructor(
    private readonly lab: Lab,
    private readonly canary: Canary,
    private readonly references: References,
  ) {}

  async permit(trial: Trial): Promise<void> {
    this.undecided.delete(trial);
    this.lab.stage.leave(trial);
    await this.lab.until(() => this.undecided.size === 0, Infinity);
    await this.references.freeze();
  }

  async kill(): Promise<void> {
    this.lab.upSince = Infinity;
    await this.lab.parts.rig.controller?.kill();
  }

  /** Resolves once it is back at work. */
  async start(): Promise<void> {
    const {lab, canary} = this;
    if (lab.upSince < Infinity) return;
    const {controller} = lab.parts.rig;
    try {
      await controller?.start();
    } catch (error) {
      // It did start once, so it is what it finds now that ends it.
      if (!controller?.prompt || !(error instanceof UserError)) throw error;
      const [how, ...output] = messageOf(error).split('\n');
      return lab.parts.history.append({
        type: 'controller',
        event: 'exited',
        how: /ended with (.*?) (?:before|while)/.exec(how ?? '')?.[1],
        output,
      });
    }
    const started = Date.now();
    while (canary.passedAt(started) === undefined && !canary.isLost(started) && !lab.parts.halt.signal.aborted)
      await canary.send();
    lab.upSince = Date.now();
  }

  async #stop(): Promise<void> {
    const {lab} = this;
    const {controller} = lab.parts.rig;
    lab.upSince = Infinity;
    await controller?.stop();
    if (controller?.prompt || lab.serial) return;
    for (const began = Date.now(); await this.canary.isAnswered(lab.pace.quietMs); await lab.sleep(500)) {
      if (Date.now() - began > lab.timeoutMs) {
        throw new UserError(
          'The controller was still reacting long after --stop had run. Check that command, or raise --timeout.',
        );
      }
    }
  }
}
