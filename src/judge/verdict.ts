import type {EntryOf, Limit} from '../history/entry.js';
import {nameOf, refOf} from '../history/object.js';
import {countsOf, episodeLimits, failedWrites, scenarioLimits} from './coverage.js';
import {failsRun, type Findings} from './findings.js';
import type {Finding, ObjectSummary, Report, ScenarioResult} from './report.js';
import {notConverged} from './rules/not-converged.js';
import {standingOf} from './standing.js';
import type {Timeline} from './timeline.js';
import type {Tree} from './tree.js';
import type {Trials} from './trials.js';
import {showList} from './words.js';
import type {World} from './world.js';
import type {Writes} from './writes/writes.js';

const RANKED = 10;

/** All that the judge has gathered. */
export interface Case {
  world: World;
  findings: Findings;
  timeline: Timeline;
  writes: Writes;
  metrics: Map<string, Report['metrics'][number]>;
  trials: Trials;
  run?: EntryOf<'run'>;
  end?: EntryOf<'end'>;
  sources: Array<EntryOf<'source'>>;
  fields: Array<EntryOf<'field'>>;
  limits: Array<Omit<Limit, 'type'>>;
  gaps: number;
  now: number;
}

/** Fail outranks inconclusive, which outranks pass. A pass needs evidence: the lack of findings is not enough. */
export function reportOf(gathered: Case): Report {
  const {world, run, timeline, trials, sources, limits, writes} = gathered;
  const {policy} = world.settings;
  const merged = gathered.findings.merge(policy, run?.replay);
  const treesWith = (test: (finding: Finding) => boolean): Set<Tree> =>
    new Set(merged.flatMap(({finding, trees}) => (test(finding) ? trees : [])));
  const explained = treesWith(({severity}) => severity === 'error');
  const scenarios = trials.results(
    treesWith((finding) => failsRun(finding, policy)),
    explained,
  );

  const {exact, tally} = countsOf(gathered);
  const {episodes, forgotten} = writes.episodes(gathered.now);
  const findings = [...merged.map(({finding}) => finding), ...overBudget(gathered, tally.conflicts)];
  const stress = run?.command === 'stress';

  const reasons = limits.filter(({inconclusive}) => inconclusive).map(({message}) => message);
  if (!gathered.end) reasons.push('The history stops before the run ended.');
  if (world.blind) reasons.push('The watch was down when the run ended, so the last state seen may be out of date.');
  if (
    policy?.maxConflicts !== undefined &&
    (!exact || writes.tallies.hasHearsay || limits.some(({undercounts}) => undercounts))
  ) {
    reasons.push(
      '--max-conflicts needs a source that sees every 409: a whole and readable audit log, or the controller behind the tap.',
    );
  }
  // An allowed loop accounts for a tree that never rests, but not for one that is unfinished.
  const decided = treesWith((finding) => failsRun(finding, policy) || finding.rule === notConverged.id);
  const accounted = new Set([...explained].filter((tree) => tree.pendingSince === undefined || decided.has(tree)));
  if (stress) reasons.push(...stressDoubts(gathered, scenarios, reasons));
  else reasons.push(...(run?.command === 'check' ? checkDoubts(gathered, exact) : watchDoubts(gathered, accounted)));
  const failed = findings.some((finding) => failsRun(finding, policy));

  return {
    schemaVersion: 1,
    command: run?.command ?? 'check',
    subject: run?.subject ?? '',
    verdict: failed ? 'fail' : reasons.length > 0 ? 'inconclusive' : 'pass',
    reasons: [...new Set(reasons)],
    durationMs: gathered.now - world.startedAt,
    seed: run?.seed,
    counts: {
      ...timeline.total,
      gaps: gathered.gaps,
      ...tally,
      provoked: stress && exact ? writes.tallies.provoked : undefined,
    },
    sources: sources.map(({name, coverage, detail, unavailable}) => ({name, coverage, detail, unavailable})),
    scenarios,
    findings,
    episodes,
    contended: writes.tallies.mostContended(RANKED),
    writers: writes.clients.busiest(RANKED).map(({name, writes, rejected}) => ({client: name, writes, rejected})),
    metrics: [...gathered.metrics.values()].sort((a, b) => b.count - a.count),
    objects: stress ? [] : summaries(gathered, tally.conflicts !== null),
    bursts: stress ? [] : timeline.bursts,
    fields: gathered.fields.map(({field, outcome, values, reason}) => ({field, outcome, values, reason})),
    masks: [...trials.masks.values()],
    residue: [...trials.residue].sort(),
    limits: [
      ...new Set([
        ...limits.filter(({inconclusive}) => !inconclusive).map(({message}) => message),
        ...episodeLimits(gathered, forgotten),
        ...(stress ? scenarioLimits(scenarios, run.shard) : []),
        ...(failed || reasons.length === 0 ? [] : failedWrites(gathered)),
      ]),
    ],
  };
}

function overBudget({world, run}: Case, conflicts: number | null): Finding[] {
  const budget = world.settings.policy?.maxConflicts;
  if (budget === undefined || conflicts === null || conflicts <= budget) return [];
  const message = `${conflicts} Conflicts, where --max-conflicts allows ${budget}`;
  return [
    {rule: 'max-conflicts', severity: 'error', object: {kind: 'Run', name: run?.subject ?? ''}, message, evidence: []},
  ];
}

function stressDoubts({end, trials, run}: Case, scenarios: ScenarioResult[], known: string[]): string[] {
  if (end?.reason === 'interrupted') return ['The run was interrupted.'];
  if (known.length > 0) return [];
  const doubts = scenarios.flatMap(({name, verdict, reason}) =>
    verdict === 'inconclusive' || (verdict === 'skipped' && trials.requested.has(name) && !run?.shard)
      ? `${name}: ${reason}`
      : [],
  );
  doubts.push(...trials.unmet);
  // A shard may well be left with no trial that takes effect. The merged run answers for the whole.
  return doubts.length === 0 && !run?.shard && scenarios.every(({verdict}) => verdict === 'skipped')
    ? ['No scenario could run.']
    : doubts;
}

/** For audit and controller logs with no recording. */
function checkDoubts({writes, sources}: Case, exact: boolean): string[] {
  if (!exact && sources.some(({name}) => name === 'logs'))
    return [
      'A controller log shows 409s, but not whether the controller recovered. Add the audit log, or a recording.',
    ];
  return writes.clients.busiest(1).length > 0 ? [] : ['The evidence holds no write. Check the files, and the filters.'];
}

function watchDoubts({world, now, run}: Case, explained: Set<Tree>): string[] {
  const trees = [...world.trees.values()].filter((tree) => tree.target);
  if (trees.length === 0)
    return [`Nothing matched ${run?.subject ?? 'the target'}. Check the namespace and the selector.`];
  const byDoubt = new Map<string, string[]>();
  for (const tree of trees) {
    const {doubt} = standingOf(world, tree, now);
    if (doubt === undefined || !tree.target || explained.has(tree)) continue;
    const names = byDoubt.get(doubt) ?? [];
    byDoubt.set(doubt, names);
    names.push(nameOf(tree.target.object));
  }
  return [...byDoubt].map(([doubt, names]) => `${names.length > 1 ? 'Each of ' : ''}${showList(names)} ${doubt}.`);
}

function summaries({world, timeline, writes, now}: Case, observable: boolean): ObjectSummary[] {
  return [...world.trees.values()].flatMap((tree) => {
    const members = new Set([...(tree.target ? [tree.target] : []), ...tree.members.values()]);
    return [...members].map((member): ObjectSummary => {
      const object = refOf(member.object);
      const {changes, bursts} = timeline.activityOf(member);
      const tally = observable
        ? writes.tallies.on({...object, resource: member.resource})
        : {conflicts: null, alreadyExists: null};
      const state = member === tree.target ? standingOf(world, tree, now).summary : world.statusOf(member).message;
      return {object, role: member.role, changes, bursts, ...tally, state};
    });
  });
}
