import {isMap} from '../model/object.js';
import type {Policy} from '../model/settings.js';
import {aliased} from './end-state/normalise.js';
import {groupLikeWarnings} from './like-warnings.js';
import type {Merged} from './merged.js';
import type {Finding} from '../model/report.js';
import type {FindingDraft, Rule} from './rule.js';
import {conflictTerminal} from './rules/conflict-terminal.js';
import {errorTerminal} from './rules/error-terminal.js';
import {RULES} from './rules/index.js';
import {nondeterministic} from './rules/nondeterministic.js';
import type {RunStarted} from '../model/entry.js';
import {replayFor} from './replay.js';
import type {Tree} from './tree.js';
import {showList} from '../model/words.js';

interface StoredDraft {
  rule: Rule;
  key: string;
  draft: FindingDraft;
  steps: string[];
}

interface Shrunk {
  to?: Tree;
  repeats: Tree[];
}

type Clearest = StoredDraft & Pick<Finding, 'reproduced'>;

const FIELDS_SHOWN = 20;

export function failsRun({rule, severity}: Finding, policy: Policy = {}): boolean {
  if (policy.allow?.includes(rule)) return false;
  return severity === 'error' || policy.strict === true || (policy.failOn?.includes(rule) ?? false);
}

/** Collects the rules' drafts, and merges those with one cause into one finding. */
export class Findings {
  /** How many drafts have been added. */
  filed = 0;
  /** The latest draft for each tree, rule and key. */
  readonly #byTree = new Map<Tree | undefined, Map<string, StoredDraft>>();
  /** By the trial that was shrunk. */
  readonly #shrunk = new Map<string, Shrunk>();

  file(rule: Rule, draft: FindingDraft): void {
    const {tree, object, path} = draft;
    this.filed++;
    const own = draft.key ?? [object.namespace, object.kind, object.name, path].join('/');
    const key = `${rule.id} ${draft.severity ?? ''} ${aliased(own, tree?.trial?.aliases ?? {})}`;
    const filed = this.#byTree.get(tree) ?? new Map<string, StoredDraft>();
    this.#byTree.set(tree, filed.set(key, {rule, key, draft, steps: [...(tree?.steps ?? [])]}));
  }

  has(tree: Tree, key: string): boolean {
    return this.#byTree.get(tree)?.has(key) ?? false;
  }

  /** Drops the drafts of a trial that does not count. */
  dismiss(tree: Tree): void {
    this.#byTree.delete(tree);
  }

  noteShrunk(trial: string, shrunk: Shrunk): void {
    this.#shrunk.set(trial, shrunk);
  }

  merge(policy: Policy | undefined, run: RunStarted | undefined): Merged[] {
    const everywhere = [...(this.#byTree.get(undefined)?.values() ?? [])];
    // Shrinking trials wait less than the timeout, so they may supply a finding's steps but never create a finding.
    const byTree = [...this.#byTree].flatMap(([tree, filed]) =>
      tree?.trial?.purpose === 'shrink' ? [] : [[...filed.values()]],
    );
    const unexplained = (filed: StoredDraft[]): StoredDraft[] =>
      filed.filter((each) => {
        // A trial that reached its end was not cut short by a crash.
        const causes = each.draft.tree?.closed ? filed : [...filed, ...everywhere];
        return !causes.some((cause) => accountsFor(cause, each, policy));
      });
    const unprovoked = new Set(
      byTree.flatMap(unexplained).flatMap(({key, draft: {tree}}) => (tree?.trial && !tree.faulted ? key : [])),
    );
    const standing = byTree.flatMap((filed) => unexplained(withoutIncidentalError(filed, unprovoked)));

    const byChance = standing.filter(({rule}) => rule === nondeterministic && !policy?.allow?.includes(rule.id));
    const groups = new Map<string, StoredDraft[]>();
    for (const each of standing) {
      const {key} = byChance.find(({draft}) => draft.symptom === each.draft.symptom) ?? each;
      groups.set(key, [...(groups.get(key) ?? []), each]);
    }
    const all = [...groups].map(([key, group]) => {
      const own = group.filter((each) => each.key === key);
      return merged(group, this.#clearestOf(own), policy, run);
    });
    return groupLikeWarnings(all.sort((a, b) => rank(a.finding) - rank(b.finding)));
  }

  #clearestOf(group: StoredDraft[]): Clearest {
    for (const filed of group) {
      const {to, repeats = []} = this.#shrunk.get(filed.draft.tree?.id ?? '') ?? {};
      const shrunkDraft = to && this.#byTree.get(to)?.get(filed.key);
      const failed = repeats.filter((tree) => this.has(tree, filed.key)).length;
      if (shrunkDraft)
        return {...shrunkDraft, reproduced: repeats.length > 0 ? {failed, tries: repeats.length} : undefined};
    }
    return group.reduce((best, each) => (isClearer(each, best) ? each : best));
  }
}

/** Prefers a trial with no fault, and then one with fewer or shorter steps. */
function isClearer(one: StoredDraft, other: StoredDraft): boolean {
  const [faulted, otherFaulted] = [one, other].map(({draft}) => draft.tree?.faulted ?? false);
  const extraText = one.steps.join().length - other.steps.join().length;
  return faulted === otherFaulted ? (one.steps.length - other.steps.length || extraText) < 0 : !faulted;
}

/** A failed request is not the cause of a failure that other trials show with no fault and no such request. */
function withoutIncidentalError(filed: StoredDraft[], unprovoked: Set<string>): StoredDraft[] {
  const incidental = [conflictTerminal, errorTerminal].filter(({id}) =>
    filed.some(({rule, key}) => rule.yieldsTo?.includes(id) && unprovoked.has(key)),
  );
  return filed.filter(({rule}) => !incidental.includes(rule));
}

/** A cause that `--allow` permits fails nothing, so it may replace only a finding on the same field. */
function accountsFor(cause: StoredDraft, {rule, draft}: StoredDraft, policy: Policy | undefined): boolean {
  if (!rule.yieldsTo?.includes(cause.rule.id)) return false;
  const {object, path, tree} = cause.draft;
  const isSameObject = object.kind === draft.object.kind && object.name === draft.object.name;
  if (policy?.allow?.includes(cause.rule.id)) return isSameObject && path === draft.path;
  // The writes that belong to no tree have nothing to do with each other.
  return tree?.id !== '' || isSameObject;
}

function rank({rule, severity}: Finding): number {
  return (severity === 'error' ? 0 : RULES.length) + RULES.findIndex(({id}) => id === rule);
}

/** The field that the trial's last step changed, if that was one update to a settled object, with no fault. */
function onlyFieldOf({trial, faulted, steps, settledAtStep}: Tree): string[] {
  const specs = (trial?.plan?.steps ?? []).map((step) => step.create ?? step.update).filter(isMap);
  const [from = {}, to = {}] = specs.slice(steps.length - 2);
  const fields = Object.keys({...from, ...to}).filter(
    (name) => JSON.stringify(from[name]) !== JSON.stringify(to[name]),
  );
  const isPlain = !faulted && specs.length >= steps.length && settledAtStep === steps.length - 1 && steps.length > 1;
  return isPlain && fields.length === 1 ? fields : [];
}

function merged(
  group: StoredDraft[],
  shortest: Clearest,
  policy: Policy | undefined,
  run: RunStarted | undefined,
): Merged {
  const {tree, replayedBy = tree, key, symptom, severity = shortest.rule.severity, ...rest} = shortest.draft;
  const finding: Finding = {rule: shortest.rule.id, severity, ...rest};
  const trees = group.flatMap(({draft}) => draft.tree ?? []);
  if (policy?.allow?.includes(finding.rule)) finding.allowed = true;
  const scenario = tree?.trial?.scenario ?? finding.scenarios?.[0];
  if (tree?.trial) {
    const scenarios = [scenario, ...trees.map(({trial}) => trial?.scenario)];
    finding.scenarios = [...new Set(scenarios.filter((name) => name !== undefined))];
    finding.steps = shortest.steps;
    finding.reproduced = shortest.reproduced;
    const paths = new Set(
      group.flatMap(({draft: {path}}) => (path === undefined || path === finding.path ? [] : path)),
    );
    const fields = new Set(trees.flatMap(onlyFieldOf).filter((field) => !onlyFieldOf(tree).includes(field)));
    if (fields.size > 0)
      finding.details = [...(finding.details ?? []), `also after one update to ${showList(fields, FIELDS_SHOWN)}`];
    if (paths.size > 0) finding.details = [...(finding.details ?? []), `in other trials: ${showList(paths)}`];
  }
  if (run) Object.assign(finding, replayFor(run, replayedBy?.trial?.plan, scenario));
  return {finding, trees, key: shortest.key, clearest: tree};
}
