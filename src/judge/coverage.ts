import type {Shard} from '../history/entry.js';
import {CHATTER} from '../history/resource.js';
import type {Report, ScenarioResult} from './report.js';
import type {Case} from './verdict.js';
import {showCount} from './words.js';
import {refAt, showRequest} from './writes/attempt.js';
import {isMoot} from './writes/outcome.js';

const FAILURES_SHOWN = 3;

/** The 409s, or null where nothing could have seen one. Few controllers put theirs in Events, so none there says nothing. */
export function countsOf({sources, writes}: Case): {
  exact: boolean;
  tally: Pick<Report['counts'], 'conflicts' | 'alreadyExists'>;
} {
  const on = sources.filter(({unavailable}) => unavailable === undefined);
  const exact = on.some(({coverage}) => coverage === 'exact');
  const {total} = writes.tallies;
  const observable = exact || on.some(({name}) => name === 'logs') || total.conflicts + total.alreadyExists > 0;
  return {exact, tally: observable ? total : {conflicts: null, alreadyExists: null}};
}

export function episodeLimits({run}: Case, forgotten: number): string[] {
  const limits =
    forgotten > 0 ? [`${showCount(forgotten, 'small episode')} are counted, but not listed. Filter to see them.`] : [];
  if (run?.command !== 'check') return limits;
  return [
    "Logs hold requests and no objects, so they can't show that anything converged. A --record file of a watch or a stress can.",
    ...limits,
  ];
}

/** Rejections that were never made good. They are no finding, but may be why there is no verdict. */
export function failedWrites({world, writes}: Case): string[] {
  const streaks = [...world.trees.values()].flatMap((tree) => writes.failures.in(tree));
  return streaks
    .filter(
      (streak) =>
        streak.last.write.code !== 409 && !CHATTER.has(streak.last.write.resource) && !isMoot(streak, writes.ledger),
    )
    .slice(0, FAILURES_SHOWN)
    .map(({last: {write, client, member}}) => {
      const {kind, name} = refAt(write, member);
      return `${client.name}'s ${showRequest(write)} of ${kind} ${name} was refused, and never went through: ${write.rejection?.message}`;
    });
}

const MISSING_EVENTS = new Set(['offline', 'missed', 'crash']);

export function scenarioLimits(scenarios: ScenarioResult[], shard: Shard | undefined): string[] {
  if (shard)
    return [
      `This is shard ${shard.index} of ${shard.count}. For the run's verdict, give every shard's --record file to kubectl reconcile-check.`,
    ];
  if (scenarios.some(({name, trials}) => MISSING_EVENTS.has(name) && trials > 0)) return [];
  return [
    'The controller was never made to miss an event, so one that acts only on edges could pass. The scenarios offline and missed do that.',
  ];
}
