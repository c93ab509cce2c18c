import type {History} from '../../../model/history.js';
import type {Expectation} from '../../../model/trial.js';
import type {Assessment} from '../../../judge/end-state/assess.js';
import type {Judge} from '../../../judge/judge.js';
import {activeChildren} from '../../../judge/standing.js';
import {isPending, type Status} from '../../../judge/status.js';
import type {Tree} from '../../../judge/tree.js';
import type {Clock} from '../../../process/clock.js';
import type {Copy} from '../copies/copy.js';
import type {Watches} from '../copies/watches.js';
import type {Spec} from '../values/spec.js';
import type {Pace} from './pace.js';
import type {Refusals} from './refusals.js';
import type {Uptime} from './uptime.js';
import {idleMsOf} from './wait-facts.js';

export interface TrialDeps {
  clock: Clock;
  history: Pick<History, 'append'>;
  judge: Pick<Judge, 'assessor' | 'store' | 'refusedWrite' | 'isRetryingWrite' | 'waitsFor'>;
  watches: Pick<Watches, 'isDown'>;
  pace: Pick<Pace, 'quietMs'>;
  uptime: Pick<Uptime, 'since'>;
  /** Set where the tap keeps the controller to the run's objects. */
  refusals?: Pick<Refusals, 'lastForTrialAt'>;
  /** Ends every trial. Its reason is what they throw. */
  signal: AbortSignal;
}

/** One trial: `copy` changes its objects on the cluster, and `tree` is what the judge has seen of them. */
export class Trial {
  readonly openedAt: number;
  /** When the tool last finished acting on it. */
  actedAt: number;
  /** When its target was created. */
  createdAt = Infinity;
  /** Set to end it at its next step or poll. */
  interruption?: Error;
  #assessed?: {key: string; assessment: Assessment};

  constructor(
    private readonly deps: TrialDeps,
    readonly copy: Copy,
    readonly tree: Tree,
  ) {
    this.openedAt = this.actedAt = deps.clock.now();
  }

  /** Whether it tests the controller, as opposed to a fresh object, a probe object or a survey. */
  get isScenario(): boolean {
    return this.tree.trial?.scenario !== undefined;
  }

  /** The target's status, while there is a target. */
  get status(): Status | undefined {
    const {liveTarget} = this.tree;
    return liveTarget && this.deps.judge.store.statusOf(liveTarget);
  }

  /** Whether the target's status says that it is healthy, and doesn't merely show no trouble. */
  get saysHealthy(): boolean {
    return this.status?.state === 'current';
  }

  /** It has Pods, all its children are done, and the target's status has yet to say so. That may come on a timer. */
  get awaitsOnlyStatus(): boolean {
    const {store} = this.deps.judge;
    const children = activeChildren(this.tree);
    const hasRunningPod = children.some(({object}) => object.kind === 'Pod');
    return (
      hasRunningPod &&
      this.status?.state === 'progressing' &&
      !children.some((child) => isPending(store.statusOf(child)))
    );
  }

  /** A write of the controller's for it that the server has refused, and not accepted since. */
  get refusedWrite(): ReturnType<Judge['refusedWrite']> {
    return this.deps.judge.refusedWrite(this.tree);
  }

  /** Whether it is too early to tell if a write that keeps failing is stuck. */
  get isRetryingWrite(): boolean {
    return this.deps.judge.isRetryingWrite(this.tree, this.deps.clock.now());
  }

  /** Whether an `expect` assertion has yet to become true. */
  get hasUnmetAssertion(): boolean {
    return this.deps.judge.waitsFor(this.tree, this.deps.clock.now());
  }

  /** Records a step, then takes it. */
  async act(action: string, text: string, take: () => unknown, fault?: boolean): Promise<void> {
    const {history, clock, signal} = this.deps;
    signal.throwIfAborted();
    if (this.interruption) throw this.interruption;
    history.append({type: 'step', trial: this.copy.id, action, text, fault});
    await take();
    this.actedAt = clock.now();
    if (action === 'create') this.createdAt = Math.min(this.createdAt, this.actedAt);
  }

  /** Records and takes the step that makes a fresh object. */
  create(spec: Spec): Promise<void> {
    const text = `create ${spec.subject.target.object.kind} with ${spec.toString()}`;
    return this.act('create', text, () => this.copy.create(spec));
  }

  /** Whether what the judge sees of it is up to date. */
  get isVisible(): boolean {
    return this.copy.isCaughtUp && !this.deps.watches.isDown;
  }

  /** For how long the controller has been running, and has left it alone. */
  get idleMs(): number {
    const {isVisible, actedAt, tree, deps} = this;
    return idleMsOf({isVisible, actedAt, changedAt: tree.quietSince}, deps.uptime.since, deps.clock.now());
  }

  /** Whether, since it began, the tap has refused a write that it may have needed. */
  get metRefusal(): boolean {
    return (this.deps.refusals?.lastForTrialAt ?? -Infinity) >= this.openedAt;
  }

  get isQuiet(): boolean {
    return this.idleMs >= this.deps.pace.quietMs;
  }

  /**
   * Whether the server refuses a child because of a generated value. A controller may make that child long after a
   * fresh object has seemed to settle. In any other trial the refusal must name the field, or the steps may be the cause.
   */
  get hasInvalidValue(): boolean {
    const {field, isGuess} = this.copy.spec ?? {};
    const write = isGuess ? this.refusedWrite : undefined;
    if (!field || write?.code !== 422) return false;
    const key = String(field.path.findLast((each) => typeof each === 'string'));
    const isNamed = write.verb === 'create' && fieldsRefusedIn(write.rejection?.message).includes(key);
    return isNamed || this.tree.trial?.purpose === 'reference';
  }

  assess(expected: Expectation): Assessment {
    const {assessor, store} = this.deps.judge;
    const key = JSON.stringify([this.tree.version, store.heartbeats.size, expected]);
    if (this.#assessed?.key !== key) this.#assessed = {key, assessment: assessor.assess(this.tree, expected)};
    return this.#assessed.assessment;
  }
}

/** The last key of each field that a 422 names: `image` for `spec.containers[0].image: Required value`. */
function fieldsRefusedIn(message = ''): string[] {
  return [...message.matchAll(/[.[]([\w-]+)[^.:]*: [A-Z]/g)].map(([, key = '']) => key);
}
