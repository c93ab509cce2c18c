import type {Entry, EntryOf} from '../history/entry.js';
import {nameOf} from '../history/object.js';
import {Assessor} from './end-state/assess.js';
import {Findings} from './findings.js';
import {LOST_ELECTION, lostElection} from './lost-election.js';
import type {Notice} from './notice.js';
import type {Report} from './report.js';
import type {Charge, Observer} from './rule.js';
import {RULES} from './rules/index.js';
import {outcomeAt, standingOf} from './standing.js';
import {Timeline} from './timeline.js';
import {Tree} from './tree.js';
import {Trials} from './trials.js';
import {reportOf, type Case} from './verdict.js';
import {World} from './world.js';
import type {Attempt} from './writes/attempt.js';
import {noticeOf, Writes} from './writes/writes.js';

/** How far the history's clock must move before every burst and tree is looked at again. */
const SWEEP_MS = 100;

/** Reads a history, entry by entry. A live run and a replay of its recording get the same report. */
export class Judge {
  readonly world = new World();
  readonly assessor = new Assessor(this.world);
  readonly findings = new Findings();
  readonly #case: Case = {
    world: this.world,
    findings: this.findings,
    timeline: new Timeline(this.world),
    writes: new Writes(this.world),
    metrics: new Map(),
    trials: new Trials(),
    sources: [],
    fields: [],
    limits: [],
    gaps: 0,
    now: 0,
  };
  readonly #observers = RULES.map((rule) => ({
    rule,
    observer: rule.observe(this.world, this.#case.writes),
    crashed: false,
  }));
  readonly #writeObservers = this.#observers.filter(({observer}) => observer.onWrite !== undefined);
  #seq = 0;
  #sweptAt = 0;
  #settledAt = 0;

  take(entry: Entry): Notice[] {
    const notices = this.advance(entry.at);
    this.#seq = entry.seq;
    this.#case.now = Math.max(this.#case.now, entry.at);
    // By the history's own clock, unlike `advance`, since this does bear on findings.
    if (entry.at - this.#settledAt >= SWEEP_MS) {
      this.#settledAt = entry.at;
      notices.push(...this.#readAttempts(this.#case.writes.advance(entry.at)));
    }
    // Writes are nearly all of a long history, so they are spared the cost of a generator.
    notices.push(...(entry.type === 'write' ? this.#readAttempts(this.#case.writes.take(entry)) : this.#read(entry)));
    return notices;
  }

  /** Brings out the notices that are due by `now` without waiting for the next entry. It changes no finding. */
  advance(now: number): Notice[] {
    if (now - this.#sweptAt < SWEEP_MS) return [];
    this.#sweptAt = now;
    return this.#case.timeline.advance(this.#seq, now);
  }

  /** Whether there are targets, and each has converged and stayed so for the quiet period. */
  converged(now: number): boolean {
    const trees = [...this.world.trees.values()].filter((tree) => tree.target);
    const watched = now - this.world.startedAt >= this.world.settings.quietMs;
    return watched && trees.length > 0 && trees.every((tree) => !standingOf(this.world, tree, now).doubt);
  }

  /** Whether the server has refused one of the controller's writes as invalid or forbidden, and not since taken it. */
  hasRefusedWrite(tree: Tree): boolean {
    return this.#case.writes.failures.in(tree).some(({last: {write}}) => [400, 403, 422].includes(write.code));
  }

  report(): Report {
    return reportOf(this.#case);
  }

  *#read(entry: Exclude<Entry, {type: 'write'}>): Generator<Notice, void> {
    const {world} = this;
    const {timeline, trials} = this.#case;
    switch (entry.type) {
      case 'run':
        this.#case.run = entry;
        world.settings = entry.settings;
        world.startedAt = entry.at;
        return;
      case 'source':
        this.#case.writes.sightings.expectsExact ||= entry.coverage === 'exact' && entry.unavailable === undefined;
        return void this.#case.sources.push(entry);
      case 'metrics':
        for (const rise of entry.rises) {
          const key = `${rise.resource} ${rise.subresource} ${rise.verb}`;
          this.#case.metrics.set(key, {...rise, count: rise.count + (this.#case.metrics.get(key)?.count ?? 0)});
        }
        return;
      case 'limit':
        return void this.#case.limits.push(entry);
      case 'object':
        return yield* this.#readObject(entry);
      case 'gap':
        this.#case.gaps++;
        trials.gap(entry);
        world.noteGap(entry);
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
        return world.noteOutage(entry);
      case 'controller':
        if (entry.event === 'started') world.noteStimulus(entry.at, entry.scope);
        if (lostElection(entry)) this.#case.limits.push({message: LOST_ELECTION, inconclusive: true});
        return this.#ask((observer) => observer.onController?.(entry));
      case 'scenario':
        return trials.plan(entry);
      case 'field':
        return void this.#case.fields.push(entry);
      case 'shrunk':
        return this.findings.noteShrunk(entry.trial, {
          to: world.trees.get(entry.to),
          repeats: entry.repeats.flatMap((id) => world.trees.get(id) ?? []),
        });
      case 'trial': {
        const tree = new Tree(entry.trial, entry);
        world.trees.set(tree.id, tree);
        return trials.start(tree);
      }
      case 'end':
        this.#case.end = entry;
        yield* this.#readAttempts(this.#case.writes.advance(Infinity));
        for (const tree of world.trees.values()) {
          if (!tree.trial) tree.outcome = outcomeAt(world, tree, entry.at);
          if (!tree.closed) this.#ask((observer) => observer.onClose?.(tree, entry.at));
          if (!tree.trial) this.#noteDoubts(tree);
        }
        if (this.#case.run?.command !== 'stress') this.#ask((observer) => observer.onClose?.(world.unplaced, entry.at));
        yield* timeline.advance(entry.seq, entry.at, true);
        return;
      default:
        return this.#readTrial(entry);
    }
  }

  *#readObject(entry: EntryOf<'object'>): Generator<Notice, void> {
    // Whether a sweep has only just come or not, the tree is told of as it was until now.
    const rested = this.world.openTree(entry.tree);
    const converged = rested && this.#case.timeline.settle(rested, entry.seq - 1, entry.at);
    if (converged) yield converged;
    const change = this.world.see(entry);
    const tree = this.world.openTree(entry.tree);
    if (tree && entry.event === 'listed' && entry.role === 'target') this.#case.timeline.expectConvergence(tree);
    if (!change) return;
    this.#case.writes.ledger.noteChange(change);
    yield* this.#case.timeline.take(change);
    this.#ask((observer) => observer.onChange?.(change));
  }

  #readAttempts(attempts: Attempt[]): Notice[] {
    const notices: Notice[] = [];
    const command = this.#case.run?.command;
    for (const attempt of attempts) {
      if (attempt.write.background) continue;
      if (attempt.write.code === 409) notices.push(noticeOf(attempt));
      if (command === 'check') notices.push(...this.#case.timeline.takeWrite(attempt));
      // What the controller does outside the trials is counted, but is no part of the experiment.
      if (command !== 'stress' || attempt.tree.trial)
        this.#ask((observer) => observer.onWrite?.(attempt), this.#writeObservers);
    }
    return notices;
  }

  #readTrial(entry: EntryOf<'step' | 'fault' | 'snapshot' | 'check' | 'trial-end'>): void {
    const tree = this.world.openTree(entry.trial);
    if (!tree) return;
    switch (entry.type) {
      case 'step':
        tree.steps.push(entry.text);
        tree.action = entry.action;
        tree.faulted ||= entry.fault === true;
        return tree.noteInput(entry.at);
      case 'fault':
        return this.#case.trials.fault(tree, entry);
      case 'snapshot':
        return this.assessor.keep(entry.id, tree);
      case 'check': {
        const assessment = this.assessor.assess(tree, entry.expected);
        tree.outcome = assessment.holds ? 'converged' : assessment.unrepaired ? undefined : 'failed';
        tree.differing = assessment.unfinished
          ? undefined
          : assessment.differences.map(({subject}) => nameOf(subject.source));
        tree.moot = assessment.moot !== undefined;
        if (tree.moot)
          this.#case.limits.push({message: `A ${tree.trial?.scenario} trial was skipped: ${assessment.moot}.`});
        this.#case.trials.check(tree, entry, assessment);
        return this.#ask((observer) => observer.onCheck?.({tree, entry, assessment}));
      }
      case 'trial-end':
        this.#ask((observer) => observer.onClose?.(tree, entry.at));
        if (tree.moot || (entry.skipped !== undefined && tree.trial?.purpose === 'reference'))
          this.findings.dismiss(tree);
        this.#case.trials.end(tree, entry);
        tree.closedAt = entry.at;
        return tree.members.clear();
    }
  }

  #noteDoubts(tree: Tree): void {
    const unallowed = this.#observers.filter(({rule}) => !this.world.settings.policy?.allow?.includes(rule.id));
    this.#ask((observer) => {
      const message = observer.doubtOf?.(tree);
      if (message !== undefined) this.#case.limits.push({message, inconclusive: true});
    }, unallowed);
  }

  /** A rule that crashes is set aside, and rules out a pass. */
  #ask(question: (observer: Observer) => Iterable<Charge> | void, whom = this.#observers): void {
    for (const each of whom) {
      const {rule, observer, crashed} = each;
      try {
        const charges = crashed ? undefined : question(observer);
        if (charges) for (const charge of charges) this.findings.file(rule, charge);
      } catch (error) {
        each.crashed = true;
        const message = `The rule ${rule.id} crashed on entry ${this.#seq}: ${String(error)}. Please report this, with a --record file.`;
        this.#case.limits.push({message, inconclusive: true});
      }
    }
  }
}
