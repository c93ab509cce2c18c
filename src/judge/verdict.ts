import {mayBeSame} from '../model/address.js';
import {nameOf, refOf} from '../model/object.js';
import {checkDoubts} from './check-doubts.js';
import {countsOf, episodeLimits, failedWrites, scenarioLimits} from './coverage.js';
import {failsRun} from './findings.js';
import type {JudgeState} from './judge-state.js';
import {overConflictLimit} from './max-conflicts.js';
import type {FailedReconciles, Finding, ObjectSummary, Report, ScenarioResult} from '../model/report.js';
import {ancestorsOf} from './root-cause.js';
import {expectationFailed} from './rules/expectation-failed.js';
import {notConverged} from './rules/not-converged.js';
import {convergenceOf} from './standing.js';
import type {Tree} from './tree.js';
import {showDuration, showList} from '../model/words.js';

const RANKED = 10;
const SHORTEST_OVERVIEW_MS = 10_000;

/** Fail outranks inconclusive, which outranks pass. A pass needs evidence: having no findings is not enough. */
export function reportOf(gathered: JudgeState): Report {
  const {store, run, timeline, trials, sources, limits, writes} = gathered;
  const {policy} = store.settings;
  const merged = gathered.findings.merge(policy, run);
  const treesWith = (test: (finding: Finding) => boolean): Set<Tree> =>
    new Set(merged.flatMap(({finding, trees}) => (test(finding) ? trees : [])));
  // A false assertion is about a settled state, so it is never the reason that another state did not settle.
  const explained = treesWith(({rule, severity}) => severity === 'error' && rule !== expectationFailed.id);
  const scenarios = trials.results(
    treesWith((finding) => failsRun(finding, policy)),
    explained,
  );

  const {exact, tally} = countsOf(gathered);
  const {episodes, forgotten} = writes.episodes(gathered.now);
  const failedReconciles = failedReconcilesOf(gathered);
  const findings = [...merged.map(({finding}) => finding), ...overConflictLimit(gathered, tally.conflicts)];
  const fieldCounts = gathered.fieldCounts.map(({target, inSchema, tried, updated}) => ({
    target,
    inSchema,
    tried,
    updated,
  }));
  const stress = run?.command === 'stress';

  const reasons = limits.filter(({inconclusive}) => inconclusive).map(({message}) => message);
  if (!gathered.end) reasons.push('The history stops before the run ended.');
  if (store.watchWasDown)
    reasons.push('The watch was down when the run ended, so the last state seen may be out of date.');
  if (
    policy?.maxConflicts !== undefined &&
    (!exact || writes.conflictCounts.hasIndirect || limits.some(({undercounts}) => undercounts))
  ) {
    reasons.push(
      '--max-conflicts needs a source that sees every 409: a whole and readable audit log, or a controller started with "-- COMMAND".',
    );
  }
  // An allowed hot-loop explains why a tree never goes quiet, but not why its status is unfinished.
  const decided = treesWith((finding) => failsRun(finding, policy) || finding.rule === notConverged.id);
  const accounted = new Set(
    [...explained].filter((tree) => tree.waiting.pendingSince === undefined || decided.has(tree)),
  );
  if (stress) reasons.push(...stressDoubts(gathered, scenarios, reasons));
  else if (run?.command === 'check') reasons.push(...checkDoubts(gathered, episodes, failedReconciles));
  else reasons.push(...(run?.overview ? overviewDoubts(gathered, exact) : watchDoubts(gathered, accounted)));
  const failed = findings.some((finding) => failsRun(finding, policy));

  return {
    schemaVersion: 1,
    command: run?.command ?? 'check',
    subject: run?.subject ?? '',
    overview: run?.overview,
    verdict: failed ? 'fail' : reasons.length > 0 ? 'inconclusive' : 'pass',
    reasons: [...new Set(reasons)],
    durationMs: gathered.now - store.startedAt,
    seed: run?.seed,
    counts: {
      ...timeline.total,
      gaps: gathered.gaps,
      ...tally,
      provoked: stress && exact ? writes.conflictCounts.provoked : undefined,
    },
    sources: sources.map(({name, coverage, detail, unavailable}) => ({name, coverage, detail, unavailable})),
    scenarios,
    findings,
    // The clients that lose a fight or a race are not what an overview is about.
    episodes: run?.overview ? episodes.filter(({outcome}) => outcome === 'stuck') : episodes,
    failedReconciles: failedReconciles.length > 0 ? failedReconciles : undefined,
    contended: writes.conflictCounts.mostContended(RANKED),
    writers: writes.clients.busiest(RANKED).map(({name, writes, rejected}) => ({client: name, writes, rejected})),
    metrics: [...gathered.metrics.values()].sort((a, b) => b.count - a.count),
    objects: stress || run?.overview ? [] : summaries(gathered, tally.conflicts !== null),
    bursts: stress || run?.overview ? [] : timeline.bursts,
    fields: gathered.fields.map(({field, outcome, values, reason}) => ({field, outcome, values, reason})),
    fieldCounts: fieldCounts.length > 0 ? fieldCounts : undefined,
    masks: [...trials.masks.values()],
    residue: [...trials.residue].sort(),
    limits: [
      ...new Set([
        ...limits.filter(({first}) => first).map(({message}) => message),
        ...limits.filter(({inconclusive}) => !inconclusive).map(({message}) => message),
        ...episodeLimits(gathered, forgotten),
        ...(stress ? scenarioLimits(scenarios, run.shard) : []),
        ...(failed || reasons.length === 0 ? [] : failedWrites(gathered)),
      ]),
    ],
  };
}

function stressDoubts({end, trials, run}: JudgeState, scenarios: ScenarioResult[], known: string[]): string[] {
  if (end?.reason === 'interrupted') return ['The run was interrupted.'];
  if (known.length > 0) return [];
  const doubts = scenarios.flatMap(({name, verdict, reason}) =>
    verdict === 'inconclusive' || (verdict === 'skipped' && trials.requested.has(name) && !run?.shard)
      ? `${name}: ${reason}`
      : [],
  );
  doubts.push(...trials.unmet);
  // A shard may have no trial that takes effect. The merged run decides whether that matters.
  return doubts.length === 0 && !run?.shard && scenarios.every(({verdict}) => verdict === 'skipped')
    ? ['No scenario could run.']
    : doubts;
}

function overviewDoubts({store, now, end}: JudgeState, exact: boolean): string[] {
  return [
    ...(end && now - store.startedAt < SHORTEST_OVERVIEW_MS
      ? [`The watch lasted under ${showDuration(SHORTEST_OVERVIEW_MS)}, which is too short to show a loop.`]
      : []),
    ...(exact
      ? []
      : [
          "Stuck writes can't be seen, since a watch never shows a rejected write. Give --audit-log the file that the API server is writing now.",
        ]),
  ];
}

/** A controller's log has the failures of all its objects. A watch is about its targets only. */
function failedReconcilesOf({failedReconciles, writes, store, run, now}: JudgeState): FailedReconciles[] {
  const all = failedReconciles.list(writes.endOf({source: 'logs'}, now));
  if (run?.command === 'check' || run?.overview) return all;
  const targets = [...store.trees.values()].flatMap(({target, trial}) =>
    target && !trial ? refOf(target.object) : [],
  );
  return all.filter(({namespace, name}) =>
    targets.some((each) => each.name === name && mayBeSame(each.namespace, namespace)),
  );
}

function watchDoubts({store, now, run}: JudgeState, explained: Set<Tree>): string[] {
  const trees = [...store.trees.values()].filter((tree) => tree.target);
  if (trees.length === 0)
    return [`Nothing matched ${run?.subject ?? 'the target'}. Check the namespace and the selector.`];
  const byDoubt = new Map<string, string[]>();
  for (const tree of trees) {
    const {doubt} = convergenceOf(store, tree, now);
    if (doubt === undefined || !tree.target || explained.has(tree)) continue;
    const names = byDoubt.get(doubt) ?? [];
    byDoubt.set(doubt, names);
    names.push(nameOf(tree.target.object));
  }
  return [...byDoubt].map(([doubt, names]) => `${names.length > 1 ? 'Each of ' : ''}${showList(names)} ${doubt}.`);
}

function summaries({store, timeline, writes, now}: JudgeState, observable: boolean): ObjectSummary[] {
  return [...store.trees.values()].flatMap((tree) => {
    const members = new Set([...(tree.target ? [tree.target] : []), ...tree.members.values()]);
    return [...members].map((member): ObjectSummary => {
      const object = refOf(member.object);
      const {changes, bursts} = timeline.activityOf(member);
      const tally = observable
        ? writes.conflictCounts.on({...object, resource: member.resource})
        : {conflicts: null, alreadyExists: null};
      const {message, doubt = message} = store.statusOf(member);
      const state = member === tree.target ? convergenceOf(store, tree, now).summary : doubt;
      const [owner] = member.role === 'child' ? ancestorsOf(tree, member) : [];
      return {object, role: member.role, owner: owner && refOf(owner.object), changes, bursts, ...tally, state};
    });
  });
}
