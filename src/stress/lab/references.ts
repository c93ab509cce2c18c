import type {Expectation} from '../../history/trial.js';
import type {Assessment} from '../../judge/end-state/assess.js';
import {mayBeCounter} from '../../judge/end-state/counters.js';
import type {Spec} from '../values/spec.js';
import type {Canary} from './canary.js';
import type {Copy} from './copy.js';
import type {Lab} from './lab.js';
import {CALM} from './stage.js';
import type {Trial} from './trial.js';
import {waitFor} from './wait.js';

const HEALTHY: Expectation = {state: 'healthy'};
/** With these, a coin tossed for each fresh object comes up the same in all of them 1 time in 32. */
const FURTHER = 4;
const WALK_UPDATES = 4;

interface Fresh {
  trial: Trial;
  snapshot: number;
  /** The tree's last change when the snapshot was taken. */
  asOf: number;
}

/** The fresh objects that trials are compared with. They stay under observation, since a controller may not be done. */
export class References {
  readonly #pools = new Map<Spec, Fresh[]>();
  readonly #confirmed = new Map<Spec, Promise<unknown>>();
  readonly #walking = new Map<Spec, Promise<void>>();
  readonly #walks: number[][] = [];
  /** From the first restart on, a fresh object is only fresh for a moment. */
  #frozen = false;

  constructor(
    private readonly lab: Lab,
    private readonly canary: Canary,
    private readonly base: Spec,
  ) {}

  /** Creates a fresh object. Pass it to `admit`. */
  async plant(spec: Spec): Promise<Trial> {
    const trial = this.lab.open('reference');
    await this.lab.stage.enter(trial, CALM, true);
    this.canary.enlist(trial);
    const text = `create ${spec.subject.target.object.kind} with ${spec.toString()}`;
    await trial.act('create', text, () => trial.copy.create(spec));
    return trial;
  }

  /** Makes it a reference once it is healthy and at rest. Otherwise says what was wrong with it. */
  async admit(trial: Trial, spec: Spec): Promise<Assessment | undefined> {
    const {pace, timeoutMs} = this.lab;
    const patienceMs = spec.isGuess ? Math.min(timeoutMs, 3 * pace.quietMs + 3 * pace.reactionMs) : timeoutMs;
    // A status can say that all is well while the server refuses the child that a made-up value leads to.
    const settled =
      (await this.#rest(trial, patienceMs)) && !(spec.isGuess && this.lab.parts.judge.hasRefusedWrite(trial.tree));
    const assessment = trial.assess(HEALTHY);
    if (settled) {
      const fresh = {trial, snapshot: this.lab.snapshot(trial), asOf: trial.tree.disturbedAt};
      this.#pools.set(spec, [...(this.#pools.get(spec) ?? []), fresh]);
    }
    const skipped = !settled && spec.isGuess ? 'its value is no use' : undefined;
    if (!settled || this.#frozen || this.lab.serial) await this.lab.close(trial, {skipped});
    return settled ? undefined : assessment;
  }

  /** What was wrong with each that could not be made. */
  async add(spec: Spec, count: number): Promise<Assessment[]> {
    const addOne = async (): Promise<Assessment[]> => [(await this.admit(await this.plant(spec), spec)) ?? []].flat();
    if (!this.lab.serial) return (await Promise.all(Array.from({length: count}, addOne))).flat();
    const failures: Assessment[] = [];
    for (let made = 0; made < count && failures.length === 0; made++) failures.push(...(await addOne()));
    return failures;
  }

  snapshotsOf(spec: Spec): number[] {
    return (this.#pools.get(spec) ?? []).map((fresh) => this.#refreshed(fresh).snapshot);
  }

  /** A live fresh object, if there is one. */
  copyOf(spec: Spec): Copy | undefined {
    return this.#pools.get(spec)?.find(({trial}) => !trial.tree.closed)?.trial.copy;
  }

  expectation(spec: Spec): Extract<Expectation, {state: 'fresh'}> {
    return {state: 'fresh', references: this.snapshotsOf(spec), walks: [...this.#walks]};
  }

  /** Rules out chance and counters as the cause of a difference. `visited` are the specs that the trial has had. */
  async confirm(spec: Spec, {differences}: Assessment, visited: Spec[]): Promise<void> {
    if (differences.length === 0 || this.lab.serial) return;
    const walked = differences.some(mayBeCounter) ? visited.filter((each) => each !== this.base) : [];
    await Promise.all([this.addFurther(spec), ...walked.map((variant) => this.walk(variant))]);
  }

  addFurther(spec: Spec): Promise<unknown> {
    if (this.lab.serial) return Promise.resolve();
    const added = this.#confirmed.get(spec) ?? this.add(spec, FURTHER);
    this.#confirmed.set(spec, added);
    return added;
  }

  /** Takes one object back and forth, letting it rest each time, to see which of its values merely count updates. */
  walk(variant: Spec): Promise<void> {
    const walking = this.#walking.get(variant) ?? this.#walk(variant);
    this.#walking.set(variant, walking);
    return walking;
  }

  /** Keeps the snapshots, and lets the objects go. */
  async freeze(): Promise<void> {
    this.#frozen = true;
    for (const fresh of [...this.#pools.values()].flat()) await this.lab.close(this.#refreshed(fresh).trial);
  }

  async #walk(variant: Spec): Promise<void> {
    const {lab, base} = this;
    const trial = lab.open('survey');
    const states: number[] = [];
    for (let step = 0; step <= WALK_UPDATES && states.length === step; step++) {
      const spec = step % 2 === 0 ? base : variant;
      const action = step === 0 ? 'create' : 'update';
      await lab.stage.enter(trial, CALM, true);
      await trial.act(action, `${action} to ${spec.toString()}`, () => trial.copy[action](spec));
      if (await this.#rest(trial)) states.push(lab.snapshot(trial));
    }
    if (states.length > WALK_UPDATES) this.#walks.push(states);
    await lab.close(trial);
  }

  #rest(trial: Trial, timeoutMs?: number): Promise<boolean> {
    return waitFor(this.lab, this.canary, trial, {expected: () => HEALTHY, rest: true, measure: true, timeoutMs});
  }

  /** A late change shows that the quiet period was too short, and the snapshot too early. */
  #refreshed(fresh: Fresh): Fresh {
    const {trial} = fresh;
    const {outputAt = 0, closed} = trial.tree;
    if (closed || outputAt <= fresh.asOf || !trial.assess(HEALTHY).holds) return fresh;
    if (outputAt - trial.createdAt < this.lab.timeoutMs) this.lab.pace.noteSilence(trial.tree.longestSilenceMs, true);
    return Object.assign(fresh, {snapshot: this.lab.snapshot(trial), asOf: outputAt});
  }
}
