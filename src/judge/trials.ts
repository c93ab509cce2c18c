import type {EntryOf} from '../model/entry.js';
import type {Assessment} from './end-state/assessment.js';
import type {IgnoredField, ScenarioResult} from '../model/report.js';
import type {Tree} from './tree.js';
import {showDuration} from '../model/words.js';

interface Outcome {
  /** How many of its checks held. A trial with none has shown nothing. */
  held: number;
  ended: boolean;
  skipped?: string;
  /** It was skipped because something was missing, not because there was nothing to test. */
  unmet?: boolean;
  faultEffects?: number;
  /** Why a check failed. A finding may account for that. */
  doubt?: string;
  /** Why it could not be judged at all. No finding accounts for that. */
  unjudged?: string;
  /** When a check last held, and the resources that it depended on. */
  decided?: {at: number; resources: Set<string>};
}

/** Tracks the result of each trial. A trial passes only if it ended and all of its checks held. */
export class Trials {
  readonly masks = new Map<string, IgnoredField>();
  readonly residue = new Set<string>();
  readonly requested = new Set<string>();
  /**
   * One line for each time a requested scenario could not run. With several targets, its other trials could hide that.
   */
  readonly unmet: string[] = [];
  readonly elsewhere = new Set<string>();
  readonly #planned = new Map<string, string | undefined>();
  readonly #outcomes = new Map<Tree, Outcome>();

  plan({name, skipped, requested, elsewhere}: EntryOf<'scenario'>): void {
    if (elsewhere) return void this.elsewhere.add(name);
    this.#planned.set(name, skipped);
    if (requested) this.requested.add(name);
    if (skipped !== undefined && this.requested.has(name)) this.unmet.push(`${name}: ${skipped}`);
  }

  fault(tree: Tree, {effects}: EntryOf<'fault'>): void {
    const outcome = this.#outcomes.get(tree);
    if (outcome) outcome.faultEffects = effects;
  }

  start(tree: Tree): void {
    if (tree.trial?.purpose === 'scenario') this.#outcomes.set(tree, {held: 0, ended: false});
  }

  check(
    tree: Tree,
    {at, rested, waitedMs, expected}: EntryOf<'check'>,
    {holds, doubt, skipReason, unmet, masks, residue, unrepaired, stuckRollback}: Assessment,
  ): void {
    for (const mask of masks) this.masks.set(`${mask.object} ${mask.path}`, mask);
    if (holds) for (const trace of residue) this.residue.add(trace);
    const outcome = this.#outcomes.get(tree);
    if (!outcome) return;
    if (skipReason !== undefined) return void Object.assign(outcome, {skipped: skipReason, unmet});
    outcome.unjudged ??= doubt;
    // It is made only on a difference, which then becomes a finding or is excused.
    if (expected.state === 'fresh' && expected.ofNewProcess) return;
    // Their rules decide whether an unrepaired drift or a stuck rollback fails the run.
    if ((holds && rested) || unrepaired || stuckRollback) {
      outcome.held++;
      outcome.decided = {at, resources: new Set([...tree.members.values()].map(({resource}) => resource))};
    } else outcome.doubt ??= `A trial had not settled after ${showDuration(waitedMs)}. Raise --timeout.`;
  }

  whySkipped(tree: Tree): string | undefined {
    return this.#outcomes.get(tree)?.skipped;
  }

  /** A gap is known only once it is over, and a check made during it saw old objects. */
  gap({resource, since, scope = ''}: EntryOf<'gap'>): void {
    for (const [tree, outcome] of this.#outcomes) {
      if (!tree.id.startsWith(scope)) continue;
      if (!outcome.decided?.resources.has(resource) || outcome.decided.at < since) continue;
      outcome.unjudged ??= `The watch on ${resource} was down when a trial was judged. Run it again.`;
    }
  }

  end(tree: Tree, {skipped, unmet, abandoned}: EntryOf<'trial-end'>): void {
    const outcome = this.#outcomes.get(tree);
    if (outcome)
      Object.assign(outcome, {
        ended: true,
        unmet: outcome.unmet ?? unmet,
        skipped: outcome.skipped ?? skipped,
        unjudged: abandoned ?? outcome.unjudged,
      });
  }

  /** `failed`: trees with a finding that fails the run. `explained`: trees with any finding that accounts for a failed check. */
  results(failed: Set<Tree>, explained: Set<Tree>): ScenarioResult[] {
    return [...this.#planned].map(([name, skipped]): ScenarioResult => {
      const all = [...this.#outcomes].filter(([tree]) => tree.trial?.scenario === name);
      const effects = all.flatMap(([, {faultEffects}]) => faultEffects ?? []);
      const faults =
        effects.length > 0 ? {injected: effects.length, tookEffect: effects.filter(Boolean).length} : undefined;
      const ran = all.filter(
        ([tree, {skipped, doubt}]) => skipped === undefined || doubt !== undefined || failed.has(tree),
      );
      const result = {name, trials: ran.length, faults};
      if (ran.some(([tree]) => failed.has(tree))) return {...result, verdict: 'fail'};
      const unmet = all.find(([, outcome]) => outcome.unmet)?.[1].skipped;
      if (ran.length === 0 && unmet !== undefined)
        return {...result, verdict: 'inconclusive', reason: `No trial was judged: ${unmet}.`};
      if (ran.length === 0) {
        const reason =
          skipped ?? all[0]?.[1].skipped ?? (this.elsewhere.has(name) ? 'its trials are in other shards' : undefined);
        return reason === undefined
          ? {...result, verdict: 'inconclusive', reason: 'It did not run.'}
          : {...result, verdict: 'skipped', reason};
      }
      const [reason] = ran.flatMap(([tree, {ended, held, doubt, unjudged}]) => {
        if (unjudged !== undefined) return unjudged;
        if (ended && explained.has(tree)) return [];
        return doubt ?? (ended && held > 0 ? [] : 'It did not finish.');
      });
      return reason === undefined ? {...result, verdict: 'pass'} : {...result, verdict: 'inconclusive', reason};
    });
  }
}
