import {messageOf, UserError} from '../../user-error.js';
import type {Canary} from './canary.js';
import type {Lab} from './lab.js';
import type {References} from './references.js';
import type {Mode} from './stage.js';
import type {Trial} from './trial.js';

/** Long enough for trials that were let through together to share one restart. */
const GATHER_MS = 150;
const BACK_WITHIN_MS = 300_000;
export const STILL_RUNNING =
  'The controller was still reacting after --stop had run. Check that command, and have it wait until the controller is down.';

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
    while (canary.passedAt(started) === undefined && !lab.parts.halt.signal.aborted) {
      // Behind the tap it is known to be running, so its silence is for the trials to judge.
      if (controller?.prompt && canary.isLost(started)) break;
      if (Date.now() - started > BACK_WITHIN_MS)
        return lab.giveUp('The controller never came back after --start. Check that command.');
      await canary.send();
    }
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
        return lab.giveUp(STILL_RUNNING);
      }
    }
  }
}
