import type {Entry, EntryOf} from '../model/entry.js';
import {nameOf, refOf} from '../model/object.js';
import type {Write} from '../model/write.js';
import {Assessor} from './end-state/assess.js';
import {excuseForExit} from './excused-exit.js';
import {compileAssertion} from './expect/assertion.js';
import {FailedReconciles} from './failed-reconciles.js';
import {Findings} from './findings.js';
import {GoneTargets} from './gone-targets.js';
import type {Notice} from '../model/notice.js';
import {OldVersionTimes} from './old-version-times.js';
import {Problems, type Ongoing} from './problems.js';
import type {Report} from '../model/report.js';
import {rootCauseOf} from './root-cause.js';
import type {FindingDraft, Observer} from './rule.js';
import {RULES} from './rules/index.js';
import {outcomeAt, convergenceOf, unfinishedChild} from './standing.js';
import {Timeline} from './timeline.js';
import {Tree} from './tree.js';
import {Trials} from './trials.js';
import {reportOf} from './verdict.js';
import type {JudgeState} from './judge-state.js';
import {ObjectStore} from './object-store.js';
import type {Attempt} from './writes/attempt.js';
import {isUnderTest} from './under-test.js';
import {noticeOf, Writes} from './writes/writes.js';

/** How much history time passes between checks for finished bursts and converged trees. */
const SWEEP_MS = 100;
const LOOK_FOR_PROBLEMS_MS = 1000;

/** Reads a history, entry by entry. A live run and a replay of its recording get the same report. */
export class Judge {
  readonly store = new ObjectStore();
  readonly assessor = new Assessor(this.store);
  readonly findings = new Findings();
  readonly #state: JudgeState = {
    store: this.store,
    findings: this.findings,
    timeline: new Timeline(this.store),
    writes: new Writes(this.store),
    failedReconciles: new FailedReconciles(),
    metrics: new Map(),
    trials: new Trials(),
    sources: [],
    fields: [],
    fieldCounts: [],
    limits: [],
    gaps: 0,
    now: 0,
  };
  #observers = RULES.map((rule) => ({
    rule,
    observer: rule.observe(this.store, this.#state.writes, compileAssertion),
    crashed: false,
  }));
  #writeObservers = this.#observers.filter(({observer}) => observer.onWrite !== undefined);
  readonly #oldVersion = new OldVersionTimes();
  readonly #goneTargets = new GoneTargets(this.store, this.#state.failedReconciles);
  readonly #problems = new Problems();
  #lookedAt = 0;
  #seq = 0;
  #sweptAt = 0;
  #settledAt = 0;

  take(entry: Entry): Notice[] {
    return this.#wanted(this.#take(entry));
  }

  #take(entry: Entry): Notice[] {
    const notices = this.advance(entry.at);
    this.#seq = entry.seq;
    this.#state.now = Math.max(this.#state.now, entry.at);
    // This affects findings, so it uses the entry's time and not the wall clock that `advance` is given.
    if (entry.at - this.#settledAt >= SWEEP_MS) {
      this.#settledAt = entry.at;
      notices.push(...this.#readAttempts(this.#state.writes.advance(entry.at)));
    }
    if (entry.type === 'write' && this.#oldVersion.includes(entry)) return notices;
    // Most entries in a long history are writes, so they avoid the cost of a generator.
    notices.push(...(entry.type === 'write' ? this.#readAttempts(this.#state.writes.take(entry)) : this.#read(entry)));
    return notices;
  }

  /** Returns the notices that are due by `now`, without waiting for the next entry. It changes no finding. */
  advance(now: number): Notice[] {
    if (now - this.#sweptAt < SWEEP_MS) return [];
    this.#sweptAt = now;
    return this.#wanted([...this.#state.timeline.advance(this.#seq, now), ...this.#lookForProblems(now)]);
  }

  /** What a watch is waiting for, a line for each target. */
  awaited(now: number): string[] {
    return [...this.store.trees.values()].flatMap((tree) => {
      const {summary, doubt} = convergenceOf(this.store, tree, now);
      if (!tree.target || doubt === undefined) return [];
      const cause = rootCauseOf(this.store, tree)?.text;
      return `${nameOf(tree.target.object)}: ${summary}${cause ? `. ${cause}` : ''}`;
    });
  }

  /** Whether there are targets, and each has converged and stayed so for the quiet period. */
  converged(now: number): boolean {
    const trees = [...this.store.trees.values()].filter((tree) => tree.target);
    const watched = now - this.store.startedAt >= this.store.settings.quietMs;
    const waitsForChildren = Boolean(this.store.settings.expect?.length);
    const isDone = (tree: Tree): boolean =>
      !convergenceOf(this.store, tree, now).doubt &&
      !(waitsForChildren && unfinishedChild(this.store, tree)) &&
      !this.waitsFor(tree, now);
    return watched && trees.length > 0 && trees.every(isDone);
  }

  /** Whether an `expect` assertion has yet to become true. For a trial, the caller must apply the timeout. */
  waitsFor(tree: Tree, now: number): boolean {
    return this.#observers.some(({observer, crashed}) => !crashed && observer.waitsFor?.(tree, now));
  }

  /** Whether the trial has failed already, so that it need not go on. */
  hasFailed(tree: Tree): boolean {
    const allowed = this.store.settings.policy?.allow;
    return this.#observers.some(({rule, observer}) => !allowed?.includes(rule.id) && observer.hasFailed?.(tree));
  }

  /** Whether the trial's steps should be taken again with no fault. */
  needsControls(tree: Tree): boolean {
    return this.#observers.some(({observer, crashed}) => !crashed && observer.needsControls?.(tree));
  }

  /** Why a scenario's trial counts neither for nor against the controller. */
  whySkipped(tree: Tree): string | undefined {
    return this.#state.trials.whySkipped(tree);
  }

  /** A write by the controller that the server refused as invalid, forbidden or unknown, and has not accepted since. */
  refusedWrite(tree: Tree): Write | undefined {
    return this.#state.writes.refusedIn(tree)[0]?.last.write;
  }

  /** Whether it is too early to tell if a write that keeps failing is stuck. */
  isRetryingWrite(tree: Tree, now: number): boolean {
    return this.#state.writes.mayBecomeStuck(tree, now);
  }

  report(): Report {
    return reportOf(this.#state);
  }

  /** An overview tells only of what is wrong. */
  #wanted(notices: Notice[]): Notice[] {
    return this.#state.run?.overview ? notices.filter(({type}) => type === 'problem') : notices;
  }

  #lookForProblems(now: number): Notice[] {
    if (this.#state.run?.command !== 'watch' || now - this.#lookedAt < LOOK_FOR_PROBLEMS_MS) return [];
    this.#lookedAt = now;
    const ongoing: Ongoing[] = [];
    for (const {rule, observer, crashed} of this.#observers) {
      if (crashed || !observer.ongoing) continue;
      for (const tree of [this.store.unplaced, ...this.store.trees.values()])
        for (const draft of observer.ongoing(tree, now) ?? []) ongoing.push({rule, draft});
    }
    return this.#problems.take(ongoing, this.#seq, now);
  }

  *#read(entry: Exclude<Entry, {type: 'write'}>): Generator<Notice, void> {
    const {store} = this;
    const {timeline, trials} = this.#state;
    switch (entry.type) {
      case 'run':
        this.#state.run = entry;
        store.settings = entry.settings;
        store.startedAt = entry.at;
        if (!entry.overview) return;
        // The other rules need a target, or a tree that is whole.
        this.#observers = this.#observers.filter(({observer}) => observer.ongoing !== undefined);
        this.#writeObservers = this.#observers;
        return;
      case 'source':
        this.#state.writes.noteSource(entry);
        store.hasTap ||= entry.name === 'tap';
        return void this.#state.sources.push(entry);
      case 'metrics':
        for (const rise of entry.rises) {
          const key = `${rise.resource} ${rise.subresource} ${rise.verb}`;
          this.#state.metrics.set(key, {...rise, count: rise.count + (this.#state.metrics.get(key)?.count ?? 0)});
        }
        return;
      case 'failed-reconcile':
        return this.#state.failedReconciles.take(entry);
      case 'warning':
        return store.noteWarning(entry);
      case 'limit':
        return void this.#state.limits.push(entry);
      case 'object':
        return yield* this.#readObject(entry);
      case 'gap':
        this.#state.gaps++;
        trials.gap(entry);
        store.noteGap(entry);
        this.#callRules((observer) => observer.onOutage?.(entry));
        yield {
          type: 'gap',
          seq: entry.seq,
          at: entry.at,
          resource: entry.resource,
          since: entry.since,
          reason: entry.reason,
        };
        return;
      case 'resumed':
        store.noteOutage(entry);
        return this.#callRules((observer) => observer.onOutage?.(entry));
      case 'controller': {
        if (entry.event === 'started') store.noteStimulus(entry.at, entry.scope);
        this.#oldVersion.take(entry);
        const message = excuseForExit(entry);
        if (message) this.#state.limits.push({message, inconclusive: true});
        return this.#callRules((observer) => observer.onController?.(entry));
      }
      case 'schema':
        return store.schemas.take(entry);
      case 'handler':
        return store.handlers.noteLogged(entry.id);
      case 'pod-call':
        return this.#callRules((observer) => observer.onPodCall?.(entry));
      case 'scenario':
        return trials.plan(entry);
      case 'field':
        this.#state.fields.push(entry);
        return this.#callRules((observer) => observer.onField?.(entry));
      case 'field-counts':
        return void this.#state.fieldCounts.push(entry);
      case 'crash-cause':
        return this.#callRules((observer) => observer.onCrashCause?.(entry));
      case 'shrunk':
        return this.findings.noteShrunk(entry.trial, {
          to: store.trees.get(entry.to),
          repeats: entry.repeats.flatMap((id) => store.trees.get(id) ?? []),
        });
      case 'trial': {
        const tree = new Tree(entry.trial, entry);
        store.trees.set(tree.id, tree);
        return trials.start(tree);
      }
      case 'end':
        this.#state.end = entry;
        yield* this.#readAttempts(this.#state.writes.advance(Infinity));
        for (const tree of store.trees.values()) this.#close(tree, entry.at);
        this.#state.limits.push(...this.#goneTargets.limits());
        if (this.#state.run?.command !== 'stress')
          this.#callRules((observer) => observer.onClose?.(store.unplaced, entry.at));
        this.#noteRuleLimits();
        yield* timeline.advance(entry.seq, entry.at, true);
        return;
      default:
        return this.#readTrial(entry);
    }
  }

  *#readObject(entry: EntryOf<'object'>): Generator<Notice, void> {
    // Report convergence before applying the change, so that the notice doesn't depend on when `advance` last ran.
    const rested = this.store.openTree(entry.tree);
    const converged = rested && this.#state.timeline.settle(rested, entry.seq - 1, entry.at);
    if (converged) yield converged;
    const observers = this.#oldVersion.includes(entry) ? [] : this.#observers;
    this.#callRules((observer) => observer.beforeObject?.(entry), observers);
    const change = this.store.see(entry);
    const tree = this.store.openTree(entry.tree);
    if (tree && entry.event === 'listed' && entry.role === 'target') this.#state.timeline.expectConvergence(tree);
    if (change) {
      this.#state.writes.recentWrites.noteChange(change);
      yield* this.#state.timeline.take(change);
      this.#callRules((observer) => observer.onChange?.(change), observers);
    }
    const gone = tree && this.#goneTargets.take(tree, entry.at);
    if (gone) this.#forget(gone, entry.at);
  }

  #forget(tree: Tree, at: number): void {
    this.#close(tree, at);
    this.store.trees.delete(tree.id);
    const address = tree.target && {...refOf(tree.target.object), resource: tree.target.resource};
    if (address && !this.store.find(address)) this.#state.writes.recentWrites.forget(address);
  }

  #close(tree: Tree, at: number): void {
    if (!tree.trial) tree.result.outcome = outcomeAt(this.store, tree, at);
    if (!tree.closed) this.#callRules((observer) => observer.onClose?.(tree, at));
    if (!tree.trial) this.#noteDoubts(tree);
  }

  #readAttempts(attempts: Attempt[]): Notice[] {
    const notices: Notice[] = [];
    const command = this.#state.run?.command;
    for (const attempt of attempts) {
      if (attempt.write.background) continue;
      if (attempt.write.code === 409) notices.push(noticeOf(attempt));
      if (command === 'check') notices.push(...this.#state.timeline.takeWrite(attempt));
      // In stress, writes outside the trials are counted but not judged.
      if (command !== 'stress' || (attempt.tree.trial && isUnderTest(this.store, attempt.tree, attempt.client)))
        this.#callRules((observer) => observer.onWrite?.(attempt), this.#writeObservers);
    }
    return notices;
  }

  #readTrial(entry: EntryOf<'step' | 'fault' | 'read' | 'snapshot' | 'check' | 'trial-end'>): void {
    const tree = this.store.openTree(entry.trial);
    if (!tree) return;
    switch (entry.type) {
      case 'step':
        tree.noteStep(entry);
        if (entry.action === 'catch-up') this.#state.writes.failures.startAgain(tree, entry.at);
        this.#callRules((observer) => observer.onStep?.(tree, entry));
        return tree.noteInput(entry.at, entry.at);
      case 'fault':
        return this.#state.trials.fault(tree, entry);
      case 'read':
        return tree.noteRead(entry);
      case 'snapshot':
        return this.assessor.keep(entry.id, tree);
      case 'check': {
        const assessment = this.assessor.assess(tree, entry.expected);
        const isExplained = assessment.unrepaired ?? assessment.stuckRollback;
        tree.result.outcome = assessment.holds ? 'converged' : isExplained ? undefined : 'failed';
        tree.result.differing = assessment.unfinished
          ? undefined
          : assessment.differences.map(({subject}) => nameOf(subject.source));
        if (assessment.holds) tree.settledAtStep = tree.steps.length;
        // A controller that keeps a Deployment rolling is still to blame for its loop.
        tree.result.isVoid = assessment.skipReason !== undefined && !assessment.unmet;
        if (assessment.skipReason !== undefined)
          this.#state.limits.push({message: `A ${tree.trial?.scenario} trial was skipped: ${assessment.skipReason}.`});
        this.#state.trials.check(tree, entry, assessment);
        this.assessor.noteCarried(entry.expected, assessment);
        const wanted =
          entry.expected.state === 'fresh' ? this.assessor.reference(entry.expected.references).objects : undefined;
        return this.#callRules((observer) => observer.onCheck?.({tree, entry, assessment, wanted}));
      }
      case 'trial-end':
        this.#callRules((observer) => observer.onClose?.(tree, entry.at));
        this.#dismissIfExcused(tree, entry);
        this.#state.trials.end(tree, entry);
        tree.closedAt = entry.at;
        return tree.members.clear();
    }
  }

  /** Drops the findings of a trial that failed because of a generated value, or of something that the cluster lacks. */
  #dismissIfExcused(tree: Tree, {skipped, excused, dropsValue}: EntryOf<'trial-end'>): void {
    const isDropped = skipped !== undefined && (dropsValue === true || tree.trial?.purpose === 'reference');
    if (tree.result.isVoid || excused || isDropped) {
      this.findings.dismiss(tree);
      this.#callRules((observer) => observer.onDismissed?.(tree));
    }
    if (isDropped && !excused) this.#callRules((observer) => observer.onValueDropped?.(tree));
  }

  #noteDoubts(tree: Tree): void {
    const unallowed = this.#observers.filter(({rule}) => !this.store.settings.policy?.allow?.includes(rule.id));
    this.#callRules((observer) => {
      const message = observer.doubtOf?.(tree);
      if (message !== undefined) this.#state.limits.push({message, inconclusive: true});
    }, unallowed);
  }

  /** A rule that is allowed can't rule out a pass, so its limits are only notes. */
  #noteRuleLimits(): void {
    for (const each of this.#observers) {
      const isAllowed = this.store.settings.policy?.allow?.includes(each.rule.id);
      this.#callRules(
        (observer) => {
          for (const limit of observer.limits?.() ?? [])
            this.#state.limits.push(isAllowed ? {...limit, inconclusive: false} : limit);
        },
        [each],
      );
    }
  }

  /** Calls a hook on each rule. A rule that throws is not called again, and makes the run inconclusive. */
  #callRules(hook: (observer: Observer) => Iterable<FindingDraft> | void, observers = this.#observers): void {
    for (const each of observers) {
      const {rule, observer, crashed} = each;
      try {
        const drafts = crashed ? undefined : hook(observer);
        if (drafts) for (const draft of drafts) this.findings.file(rule, draft);
      } catch (error) {
        each.crashed = true;
        const message = `The rule ${rule.id} crashed on entry ${this.#seq}: ${String(error)}. Please report this, with a --record file.`;
        this.#state.limits.push({message, inconclusive: true});
      }
    }
  }
}
