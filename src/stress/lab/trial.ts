import type {Expectation} from '../../history/trial.js';
import type {Assessment} from '../../judge/end-state/assess.js';
import type {Tree} from '../../judge/tree.js';
import type {Copy} from './copy.js';
import type {Lab} from './lab.js';

/** A copy under observation: the tool's hands on it, and the judge's view of it. */
export class Trial {
  /** When the tool last finished acting on it. */
  actedAt = Date.now();
  /** When its target was created. */
  createdAt = Infinity;
  #assessed?: {key: string; assessment: Assessment};

  constructor(
    private readonly lab: Lab,
    readonly copy: Copy,
    readonly tree: Tree,
  ) {}

  /** Records a step, then takes it. */
  async act(action: string, text: string, take: () => Promise<void> | void, fault?: boolean): Promise<void> {
    const {history, halt} = this.lab.parts;
    halt.signal.throwIfAborted();
    history.append({type: 'step', trial: this.copy.id, action, text, fault});
    await take();
    this.actedAt = Date.now();
    if (action === 'create') this.createdAt = Math.min(this.createdAt, this.actedAt);
  }

  /** Whether what the judge sees of it is up to date. */
  get isVisible(): boolean {
    return this.copy.isCaughtUp && !this.lab.parts.witness.watches.isBlind;
  }

  /** For how long the controller has been there, and has left it alone. */
  get idleMs(): number {
    return this.isVisible ? Date.now() - Math.max(this.tree.disturbedAt, this.actedAt, this.lab.upSince) : 0;
  }

  get isQuiet(): boolean {
    return this.idleMs >= this.lab.pace.quietMs;
  }

  assess(expected: Expectation): Assessment {
    const {assessor, world} = this.lab.parts.judge;
    const key = JSON.stringify([this.tree.version, world.heartbeats.size, expected]);
    if (this.#assessed?.key !== key) this.#assessed = {key, assessment: assessor.assess(this.tree, expected)};
    return this.#assessed.assessment;
  }
}
