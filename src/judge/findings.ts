import type {Policy} from '../history/settings.js';
import {aliased} from './end-state/normalise.js';
import type {Finding} from './report.js';
import type {Charge, Rule} from './rule.js';
import {RULES} from './rules/index.js';
import {shellWords} from './shell.js';
import type {Tree} from './tree.js';

interface Filed {
  rule: Rule;
  key: string;
  charge: Charge;
  steps: string[];
}

interface Shrunk {
  to?: Tree;
  repeats: Tree[];
}

type Clearest = Filed & Pick<Finding, 'reproduced'>;

/** A finding, and the trees that showed it. */
export interface Merged {
  finding: Finding;
  trees: Tree[];
  /** What its charges share, and the tree that it is told from. */
  key: string;
  clearest?: Tree;
}

export function failsRun({rule, severity}: Finding, policy: Policy = {}): boolean {
  if (policy.allow?.includes(rule)) return false;
  return severity === 'error' || policy.strict === true || (policy.failOn?.includes(rule) ?? false);
}

/** Gathers the rules' charges, and makes one finding of those with one cause. */
export class Findings {
  /** The latest charge for each tree, rule and key. */
  readonly #byTree = new Map<Tree | undefined, Map<string, Filed>>();
  /** By the trial that was shrunk. */
  readonly #shrunk = new Map<string, Shrunk>();

  file(rule: Rule, charge: Charge): void {
    const {tree, object, path} = charge;
    const own = charge.key ?? [object.namespace, object.kind, object.name, path].join('/');
    const key = `${rule.id} ${charge.severity ?? ''} ${aliased(own, tree?.trial?.aliases ?? {})}`;
    const filed = this.#byTree.get(tree) ?? new Map<string, Filed>();
    this.#byTree.set(tree, filed.set(key, {rule, key, charge, steps: [...(tree?.steps ?? [])]}));
  }

  has(tree: Tree, key: string): boolean {
    return this.#byTree.get(tree)?.has(key) ?? false;
  }

  /** For a fresh object with a value of the tool's own choosing, which turned out to be no use. */
  dismiss(tree: Tree): void {
    this.#byTree.delete(tree);
  }

  noteShrunk(trial: string, shrunk: Shrunk): void {
    this.#shrunk.set(trial, shrunk);
  }

  merge(policy: Policy | undefined, replay: string[] | undefined): Merged[] {
    const groups = new Map<string, Filed[]>();
    const everywhere = [...(this.#byTree.get(undefined)?.values() ?? [])];
    for (const [tree, filed] of this.#byTree) {
      // These wait less than the timeout, so they may retell a finding but never make one.
      if (tree?.trial?.purpose === 'shrink') continue;
      const causes = [...filed.values(), ...everywhere];
      for (const each of filed.values()) {
        if (causes.some((cause) => accountsFor(cause, each, policy))) continue;
        groups.set(each.key, [...(groups.get(each.key) ?? []), each]);
      }
    }
    return [...groups.values()]
      .map((group) => merged(group, this.#clearestOf(group), policy, replay))
      .sort((a, b) => rank(a.finding) - rank(b.finding));
  }

  #clearestOf(group: Filed[]): Clearest {
    for (const filed of group) {
      const {to, repeats = []} = this.#shrunk.get(filed.charge.tree?.id ?? '') ?? {};
      const retold = to && this.#byTree.get(to)?.get(filed.key);
      const failed = repeats.filter((tree) => this.has(tree, filed.key)).length;
      if (retold) return {...retold, reproduced: repeats.length > 0 ? {failed, tries: repeats.length} : undefined};
    }
    return group.reduce((best, each) => (each.steps.length < best.steps.length ? each : best));
  }
}

/** A cause that is allowed fails nothing, so it may stand in only for a charge on the very same field. */
function accountsFor(cause: Filed, {rule, charge}: Filed, policy: Policy | undefined): boolean {
  if (!rule.yieldsTo?.includes(cause.rule.id)) return false;
  if (!policy?.allow?.includes(cause.rule.id)) return true;
  const {object, path} = cause.charge;
  return object.kind === charge.object.kind && object.name === charge.object.name && path === charge.path;
}

function rank({rule, severity}: Finding): number {
  return (severity === 'error' ? 0 : RULES.length) + RULES.findIndex(({id}) => id === rule);
}

function merged(group: Filed[], shortest: Clearest, policy: Policy | undefined, replay: string[] | undefined): Merged {
  const {tree, key, severity = shortest.rule.severity, ...rest} = shortest.charge;
  const finding: Finding = {rule: shortest.rule.id, severity, ...rest};
  const trees = group.flatMap(({charge}) => charge.tree ?? []);
  if (policy?.allow?.includes(finding.rule)) finding.allowed = true;
  const scenario = tree?.trial?.scenario;
  if (tree?.trial) {
    const scenarios = [scenario, ...trees.map(({trial}) => trial?.scenario)];
    finding.scenarios = [...new Set(scenarios.filter((name) => name !== undefined))];
    finding.steps = shortest.steps;
    finding.reproduced = shortest.reproduced;
  }
  if (replay) {
    const split = replay.includes('--') ? replay.indexOf('--') : replay.length;
    finding.replay = shellWords(replay.toSpliced(split, 0, ...(scenario ? ['--scenario', scenario] : [])));
  }
  return {finding, trees, key: shortest.key, clearest: tree};
}
