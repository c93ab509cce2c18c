import type {Expectation} from '../../../model/trial.js';
import type {Assessment} from '../../../judge/end-state/assess.js';
import {isInStatus} from '../../../judge/end-state/topmost.js';
import {refusalIn} from '../../../judge/health/signs.js';
import {InvalidValue} from '../copies/skipped.js';
import type {Spec} from '../values/spec.js';
import type {Trial} from './trial.js';
import type {Waiter} from './waiter.js';

/** The fresh objects that trials are compared with. */
export interface References {
  expectation(spec: Spec): Extract<Expectation, {state: 'fresh'}>;
  /** Rules out chance and counters as the cause of a difference. `visited` are the specs that the trial has had. */
  confirm(spec: Spec, assessment: Assessment, visited: Spec[]): Promise<void>;
  /** Makes further fresh objects, once for each spec. */
  addFurther(spec: Spec): Promise<void>;
}

interface ChecksDeps {
  waiter: Waiter;
  references: References;
  /** The `Kind name` of each object that may outlive the target. */
  spared: string[];
  collectsGarbage: boolean;
}

interface Comparison {
  timeoutMs: number;
  mustSettle: boolean;
  measure: boolean;
  /** The specs that the trial has had. */
  visited: Spec[];
}

/** The waits at which a trial passes or fails. Each tells whether it passed. */
export class Checks {
  constructor(private readonly deps: ChecksDeps) {}

  async isHealthy(trial: Trial, timeoutMs: number): Promise<boolean> {
    const {tree, copy} = trial;
    if (tree.steps.length > 1 || !copy.spec?.isGuess)
      return this.#expect(trial, {state: 'healthy', noOutput: tree.outputAt === undefined || undefined}, timeoutMs);
    // No reference vouches for these generated values.
    const how = {expected: (): Expectation => ({state: 'healthy'}), mustSettle: true, tentative: true, timeoutMs};
    const isAllButHealthy = (): boolean => trial.awaitsOnlyStatus && trial.isQuiet;
    if ((await this.deps.waiter.waitFor(trial, {...how, isHopeless: isAllButHealthy})) || isAllButHealthy())
      return true;
    throw new InvalidValue();
  }

  isCleanedUp(trial: Trial, timeoutMs: number): Promise<boolean> {
    const {spared, collectsGarbage} = this.deps;
    return this.#expect(trial, {state: 'gone', spared, collectsGarbage}, timeoutMs);
  }

  isLikeFresh(trial: Trial, {visited, ...how}: Comparison): Promise<boolean> {
    const {waiter, references} = this.deps;
    const spec = trial.copy.spec as Spec;
    // A spec that Pods can't start with has no fresh objects, and must get none.
    const judged = visited.filter((each) => references.expectation(each).references.length > 0);
    return waiter.waitFor(trial, {
      ...how,
      expected: () => references.expectation(spec),
      declined: (assessment) => declinedUpdate(trial, assessment, visited),
      confirm: (assessment) => references.confirm(spec, assessment, judged),
    });
  }

  #expect(trial: Trial, expected: Expectation, timeoutMs: number): Promise<boolean> {
    return this.deps.waiter.waitFor(trial, {expected: () => expected, mustSettle: true, timeoutMs});
  }
}

/** An operator may refuse a change that it can't make safely, such as a scale-down, if its status says so. */
export function declinedUpdate(trial: Trial, {differences}: Assessment, visited: Spec[]): string | undefined {
  const {tree} = trial;
  // With the children as they should be, there is nothing left to decline, and the status is merely stale.
  if (differences.every(isInStatus)) return undefined;
  const isGenerated = tree.editedFields.length > 0 && visited.some(({isGuess}) => isGuess);
  const refusal = isGenerated && tree.liveTarget ? refusalIn(tree.liveTarget.object) : undefined;
  return refusal === undefined || trial.refusedWrite ? undefined : refusal;
}
