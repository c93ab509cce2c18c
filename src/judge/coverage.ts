import type {Shard} from '../model/entry.js';
import {NOISY_RESOURCES} from '../model/resource.js';
import type {Report, ScenarioResult} from '../model/report.js';
import type {JudgeState} from './judge-state.js';
import {showCount} from '../model/words.js';
import {refAt, showRequest} from './writes/attempt.js';
import {isObsolete} from './writes/outcome.js';

const FAILURES_SHOWN = 3;

/**
 * The counts of 409s, or null if no source could see them. Few controllers report them in Events, so finding none there
 * proves nothing.
 */
export function countsOf({sources, writes}: JudgeState): {
  exact: boolean;
  tally: Pick<Report['counts'], 'conflicts' | 'alreadyExists'>;
} {
  const on = sources.filter(({unavailable}) => unavailable === undefined);
  const exact = on.some(({coverage}) => coverage === 'exact');
  const {total} = writes.conflictCounts;
  const observable = exact || on.some(({name}) => name === 'logs') || total.conflicts + total.alreadyExists > 0;
  return {exact, tally: observable ? total : {conflicts: null, alreadyExists: null}};
}

export function episodeLimits({run}: JudgeState, forgotten: number): string[] {
  const limits =
    forgotten > 0 ? [`${showCount(forgotten, 'small episode')} are counted, but not listed. Filter to see them.`] : [];
  if (run?.command !== 'check') return limits;
  return [
    "Logs hold requests and no objects, so they can't show that anything converged. For that, add a --record file from reconcile-watch or reconcile-stress.",
    ...limits,
  ];
}

/** Rejected writes that never succeeded. They are not findings, but may explain an inconclusive run. */
export function failedWrites({store, writes}: JudgeState): string[] {
  const streaks = [...store.trees.values()].flatMap((tree) => writes.failures.in(tree));
  return streaks
    .filter(
      (streak) =>
        streak.last.write.code !== 409 &&
        !NOISY_RESOURCES.has(streak.last.write.resource) &&
        !isObsolete(streak, writes.recentWrites),
    )
    .slice(0, FAILURES_SHOWN)
    .map(({last: {write, client, member}}) => {
      const {kind, name} = refAt(write, member);
      return `${client.name}'s ${showRequest(write)} of ${kind} ${name} was refused, and never went through: ${write.rejection?.message}`;
    });
}

const MISSING_EVENTS = new Set(['offline', 'missed', 'relist', 'crash']);

export function scenarioLimits(scenarios: ScenarioResult[], shard: Shard | undefined): string[] {
  if (shard)
    return [
      `This is shard ${shard.index} of ${shard.count}. For the run's verdict, give every shard's --record file to kubectl reconcile-check.`,
    ];
  if (scenarios.some(({name, trials}) => MISSING_EVENTS.has(name) && trials > 0)) return [];
  return [
    'The controller was never made to miss an event, so one that acts on events instead of the current state could pass. Run the scenarios offline and missed to test that.',
  ];
}
