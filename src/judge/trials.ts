import type {EntryOf} from '../history/entry.js';
import type {Assessment} from './end-state/assess.js';
import type {Mask, ScenarioResult} from './report.js';
import type {Tree} from './tree.js';
import {showDuration} from './words.js';

interface Outcome {
  /** Its checks that held. A trial with none has shown nothing. */
  held: number;
  ended: boolean;
  skipped?: string;
  doubt?: string;
}

/** Keeps the score of a stress run. A trial passes only if it ended, and every check that it made held. */
export class Trials {
  readonly masks = new Map<string, Mask>();
  readonly residue = new Set<string>();
  readonly #planned = new Map<string, string | undefined>();
  readonly #outcomes = new Map<Tree, Outcome>();

  plan({name, skipped}: EntryOf<'scenario'>): void {
    this.#planned.set(name, skipped);
  }

  start(tree: Tree): void {
    if (tree.trial?.purpose === 'scenario') this.#outcomes.set(tree, {held: 0, ended: false});
  }

  check(tree: Tree, {rested, waitedMs}: EntryOf<'check'>, {holds, doubt, masks, residue}: Assessment): void {
    for (const mask of masks) this.masks.set(`${mask.object} ${mask.path}`, mask);
    if (holds) for (const trace of residue) this.residue.add(trace);
    const outcome = this.#outcomes.get(tree);
    if (!outcome) return;
    if (holds && rested) outcome.held++;
    else outcome.doubt ??= doubt ?? `A trial had not come to rest after ${showDuration(waitedMs)}. Raise --timeout.`;
  }

  end(tree: Tree, {skipped, abandoned}: EntryOf<'trial-end'>): void {
    const outcome = this.#outcomes.get(tree);
    if (outcome) Object.assign(outcome, {ended: true, skipped, doubt: abandoned ?? outcome.doubt});
  }

  /** `failed`: trees with a finding that fails the run. `explained`: trees with any finding that accounts for a failed check. */
  results(failed: Set<Tree>, explained: Set<Tree>): ScenarioResult[] {
    return [...this.#planned].map(([name, skipped]): ScenarioResult => {
      const all = [...this.#outcomes].filter(([tree]) => tree.trial?.scenario === name);
      const ran = all.filter(([tree, outcome]) => outcome.skipped === undefined || failed.has(tree));
      const trials = ran.length;
      if (ran.some(([tree]) => failed.has(tree))) return {name, verdict: 'fail', trials};
      if (skipped !== undefined) return {name, verdict: 'skipped', trials, reason: skipped};
      if (all.length === 0) return {name, verdict: 'inconclusive', trials, reason: 'It did not run.'};
      if (trials === 0) return {name, verdict: 'skipped', trials, reason: all[0]?.[1].skipped};
      const [reason] = ran.flatMap(([tree, {ended, held, doubt}]) => {
        if (explained.has(tree)) return [];
        return doubt ?? (ended && held > 0 ? [] : 'It did not finish.');
      });
      return reason === undefined ? {name, verdict: 'pass', trials} : {name, verdict: 'inconclusive', trials, reason};
    });
  }
}
