import type {CoverageNote} from '../../model/entry.js';
import {nameOf, refOf} from '../../model/object.js';
import {isUnder} from '../../model/path.js';
import {showCount, showDuration, showList} from '../../model/words.js';
import type {ObjectStore} from '../object-store.js';
import type {FindingDraft} from '../rule.js';
import type {Tree} from '../tree.js';
import type {Assertion, Problem} from './assertion.js';
import type {Fields} from './reads.js';
import type {Scope} from './scope.js';

/** A long watch can settle any number of times, and only one failure is reported. */
const FAILURES_KEPT = 20;
const ADVICE = {
  watch:
    'Fix the controller, or the assertion if this state is right. If the controller had not finished, raise --timeout.',
  stress:
    'Fix the controller, or the assertion if this state is right. It must hold for every value that stress tries, so compare with self.spec and not with the values in your sample.',
};

/** A tree at a moment when it had settled. */
export interface Settled {
  tree: Tree;
  scope: Scope;
  at: number;
  evidence: number[];
  /** A child was edited or deleted from outside since the last input. */
  drifted: boolean;
  /** When a trial's timeout began. It leaves out the time in which the controller or the watch was down. */
  waitedSince?: number;
}

/** A settled state in which the assertion was false, or could not be evaluated. */
interface Failure extends Settled {
  problem?: Problem;
  /** When the controller's time to get it right began. */
  since: number;
  /** When a new input, or a repair that came too late, ended that state. */
  until?: number;
}

interface TreeResults {
  /** The tree's last input when it was last evaluated. */
  inputAt?: number;
  /** Whether the assertion has been true since that input. */
  held: boolean;
  /** Whether it ever gave true, or a failure that counts. */
  decided: boolean;
  /** In stress, the removable fields of the states in which it gave true or false. */
  fields: Fields;
  failures: Failure[];
}

/** What one assertion has given so far. A failure is reported only when its tree closes, since it may yet be repaired. */
export class AssertionResults {
  readonly #byTree = new Map<Tree, TreeResults>();
  /** All the watched trees that have closed, as one. Any number may, so it keeps only the first failure of each sort. */
  readonly #closed = noResults();
  /** Trees with a failure that had not lasted for the timeout when the watch, the trial or its step ended. */
  readonly #undecided = new Map<Tree, Failure>();
  /** The first failure in a watched tree that got a new input before it had lasted for the timeout. */
  #superseded?: Failure;

  constructor(
    private readonly store: ObjectStore,
    private readonly expectation: {rule: string; message?: string},
    private readonly assertion: Assertion,
  ) {}

  evaluate(settled: Settled): void {
    const {tree, scope} = settled;
    const results = this.#resultsOf(tree);
    const result = this.assertion.evaluate(scope);
    if (typeof result === 'boolean' && tree.trial)
      for (const [name, field] of this.#removableIn(scope)) results.fields.set(name, field);
    if (result === true) return this.#noteTrue(tree, results);
    const current = currentFailure(results);
    const failure = {...settled, since: this.#sinceFor(settled), problem: result === false ? undefined : result};
    const earlier = results.failures.filter((each) => each !== current && this.#counts(each, settled.at));
    results.failures = [...earlier.slice(0, FAILURES_KEPT), failure];
  }

  /** Whether it is not true, and the controller could still change that. */
  isUnmet(scope: Scope): boolean {
    const result = this.assertion.evaluate(scope);
    if (typeof result === 'boolean') return !result;
    return !result.missing || ['status', 'metadata'].includes(String(result.missing.path[0]));
  }

  /** Whether it is unmet, and the controller has not yet had the whole timeout. It changes no result. */
  isAwaited(settled: Settled): boolean {
    return settled.at - this.#sinceFor(settled) < this.store.settings.timeoutMs && this.isUnmet(settled.scope);
  }

  /** Looks at whether a change has repaired the tree's current failure. */
  recheck(tree: Tree, scopeOf: (tree: Tree) => Scope | undefined): void {
    if (!this.#byTree.has(tree)) return;
    const results = this.#resultsOf(tree);
    const scope = currentFailure(results) && scopeOf(tree);
    if (scope && this.assertion.evaluate(scope) === true) this.#noteTrue(tree, results);
  }

  /** Forgets the failures that may have been seen on out-of-date objects. */
  forgetSince(since: number, idPrefix: string): void {
    for (const [tree, results] of this.#byTree) {
      if (!tree.closed && tree.id.startsWith(idPrefix))
        results.failures = results.failures.filter(({at}) => at < since);
    }
  }

  dismiss(tree: Tree): void {
    this.#byTree.delete(tree);
    this.#undecided.delete(tree);
  }

  close(tree: Tree, at: number): FindingDraft | undefined {
    if (!this.#byTree.has(tree)) return undefined;
    const results = this.#resultsOf(tree);
    const current = currentFailure(results);
    if (current && !this.#counts(current, at) && (tree.trial || this.#undecided.size === 0))
      this.#undecided.set(tree, current);
    results.failures = results.failures.filter((each) => this.#counts(each, at));
    results.decided ||= results.failures.length > 0;
    const failure = results.failures.findLast(({problem}) => !problem);
    if (!tree.trial) this.#addToClosed(tree, results);
    return failure && this.#draftOf(failure);
  }

  /** What was left unchecked, once every tree has closed. */
  *limits(): Iterable<Omit<CoverageNote, 'type'>> {
    const name = `The expect rule "${this.#expression}"`;
    const kept = [...this.#byTree].flatMap(([tree, results]) => (tree.trial?.purpose === 'shrink' ? [] : results));
    const all = [...kept, this.#closed];
    const known = new Map(all.flatMap(({fields}) => [...fields]));
    const removedIn = ({scope, problem}: Failure): string[] => {
      const missing = problem?.missing;
      if (!missing) return [];
      const present = this.#removableIn(scope);
      return [...known].flatMap(([field, {variable, path}]) => {
        const isRead =
          variable === missing.variable && path.length === missing.path.length && isUnder(path, missing.path);
        return isRead && !present.has(field) ? field : [];
      });
    };
    const problems = all.flatMap(({failures}) => failures.filter(({problem}) => problem));
    const unexplained = problems.find((failure) => removedIn(failure).length === 0);
    const hasFailed = all.some(({failures}) => failures.some(({problem}) => !problem));
    const undecided = [...this.#undecided.values()].find(({tree}) => tree.trial?.purpose !== 'shrink');
    const superseded = this.#superseded;
    const timeout = showDuration(this.store.settings.timeoutMs);
    if (unexplained) {
      const message = `${name} could not be evaluated on ${nameOf(unexplained.scope.self)}: ${unexplained.problem?.message}.`;
      yield {message, inconclusive: true};
    } else if (problems.length > 0) {
      const fields = showList(new Set(problems.flatMap(removedIn)));
      const message = `${name} was not checked on ${showCount(problems.length, 'object')} without ${fields}. Use has() to say what should hold when the field is absent.`;
      yield {message, first: true};
    }
    if (hasFailed) return;
    if (superseded) {
      const message = `${name} did not hold on ${nameOf(superseded.scope.self)} for a time, but a new input came before the ${timeout} timeout had passed.`;
      yield {message};
    }
    if (undecided) {
      const advice = undecided.tree.trial
        ? 'Raise --quiet-period, or lower --timeout'
        : 'Watch for longer, or lower --timeout';
      const message = `${name} did not hold on ${nameOf(undecided.scope.self)} at the end, but the controller had not yet had ${timeout} to put that right. ${advice}.`;
      yield {message, inconclusive: true};
    } else if (!all.some(({decided}) => decided)) {
      const message = `${name} was never evaluated, because no settled object was seen. It needs a watch or stress run in which a target converges, or a recording of one. To pass without it, use --allow expectation-failed.`;
      yield {message, inconclusive: true};
    }
  }

  /** On one line: YAML block scalars keep their line breaks. */
  get #expression(): string {
    return this.expectation.rule.trim().replace(/\s*\n\s*/g, ' ');
  }

  #removableIn(scope: Scope): Fields {
    return this.assertion.reads?.removableFieldsIn(scope) ?? (new Map() as Fields);
  }

  /** A new input ends the state that the last result was about. */
  #resultsOf(tree: Tree): TreeResults {
    const {inputAt} = tree;
    const results = this.#byTree.get(tree) ?? noResults(inputAt);
    this.#byTree.set(tree, results);
    if (results.inputAt === inputAt) return results;
    const current = currentFailure(results);
    if (current) current.until = inputAt;
    if (current && !this.#counts(current, inputAt ?? 0)) {
      if (tree.trial) this.#undecided.set(tree, current);
      else this.#superseded ??= current;
    }
    return Object.assign(results, {inputAt, held: false});
  }

  #addToClosed(tree: Tree, {decided, failures}: TreeResults): void {
    this.#byTree.delete(tree);
    this.#closed.decided ||= decided;
    for (const failure of failures) {
      if (!this.#closed.failures.some(({problem}) => !problem === !failure.problem))
        this.#closed.failures.push(failure);
    }
  }

  #noteTrue(tree: Tree, results: TreeResults): void {
    results.held = results.decided = true;
    const current = currentFailure(results);
    if (!current) return;
    const tookMs = tree.quietSince - current.since;
    if (tookMs >= this.store.settings.timeoutMs) return void (current.until = tree.quietSince);
    results.failures.pop();
  }

  /** When the controller's time to make it true began. */
  #sinceFor({tree, drifted, waitedSince}: Settled): number {
    const results = this.#byTree.get(tree);
    const latest = results?.inputAt === tree.inputAt ? results : undefined;
    const current = latest && currentFailure(latest);
    if (current) return current.since;
    if (drifted || latest?.held) return tree.quietSince;
    return waitedSince ?? Math.max(tree.inputAt ?? this.store.startedAt, tree.outageEndedAt);
  }

  /** A failure to evaluate is never an error, so it need not last. */
  #counts({problem, since, until}: Failure, now: number): boolean {
    return problem !== undefined || (until ?? now) - since >= this.store.settings.timeoutMs;
  }

  #draftOf({tree, scope, evidence}: Failure): FindingDraft {
    const {rule, message} = this.expectation;
    return {
      tree,
      object: refOf(scope.self),
      key: JSON.stringify([rule, message]),
      message: `expected, but not true: ${message ?? this.#expression}`,
      details: [
        ...(message === undefined ? [] : [`rule: ${this.#expression}`]),
        ...(this.assertion.reads?.valuesIn(scope) ?? []),
      ],
      advice: ADVICE[tree.trial ? 'stress' : 'watch'],
      evidence,
    };
  }
}

function noResults(inputAt?: number): TreeResults {
  return {inputAt, held: false, decided: false, fields: new Map(), failures: []};
}

function currentFailure({failures}: TreeResults): Failure | undefined {
  const last = failures.at(-1);
  return last?.until === undefined ? last : undefined;
}
