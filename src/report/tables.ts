import type {ObjectSummary, Report, ScenarioResult} from '../model/report.js';
import {asTree} from './object-tree.js';
import {drawTable} from './draw-table.js';
import type {Colour, Style} from './style.js';
import {clip, wrap} from '../model/lines.js';
import {showCount, showRef} from '../model/words.js';

export const VERDICT_COLOURS: Record<ScenarioResult['verdict'], Colour> = {
  pass: 'green',
  fail: 'red',
  inconclusive: 'yellow',
  skipped: 'dim',
};

const MOST_ROWS = 20;
const MOST_STATE = 120;
const ROLES = ['target', 'input', 'child'];

/** If there are too many objects, the targets, the unfinished and then the busiest are shown. */
export function drawObjects(objects: ObjectSummary[], qualified: boolean, lowerBound: boolean, style: Style): string[] {
  if (objects.length === 0) return [];
  const rejected = (row: ObjectSummary): number => (row.conflicts ?? 0) + (row.alreadyExists ?? 0);
  const isWell = ({state}: ObjectSummary): number => Number(state === 'converged' || state === 'no status');
  const busiest = objects.toSorted(
    (a, b) =>
      ROLES.indexOf(a.role) - ROLES.indexOf(b.role) ||
      isWell(a) - isWell(b) ||
      rejected(b) - rejected(a) ||
      b.changes - a.changes,
  );
  const shown = new Set(busiest.slice(0, MOST_ROWS));
  const rows = asTree(objects.filter((row) => shown.has(row))).map(({row, first, rest}) => [
    {text: showRef(row.object, qualified && first === '') + (row.role === 'input' ? ' (input)' : ''), first, rest},
    String(row.changes),
    String(row.bursts),
    row.conflicts === null && row.alreadyExists === null ? '?' : String(rejected(row)),
    clip(row.state, MOST_STATE),
  ]);
  const head = ['Object', 'Changes', 'Bursts', lowerBound ? '409s, at least' : '409s', 'State'];
  const table = drawTable(head, rows, [1, 2, 3], style);
  const hidden = objects.length - shown.size;
  return hidden === 0 ? [table] : [table, `and ${showCount(hidden, 'more object')}; -o json lists them`];
}

/** One row for each scenario. Reasons go below the table, each once, unless the whole run gives the same one. */
export function drawScenarios({scenarios, reasons}: Pick<Report, 'scenarios' | 'reasons'>, style: Style): string[] {
  if (scenarios.length === 0) return [];
  const hasFaults = scenarios.some(({faults}) => faults?.injected);
  const rows = scenarios.map(({name, trials, verdict, faults}) => [
    name,
    trials === 0 ? '' : String(trials),
    ...(hasFaults ? [faults?.injected ? `${faults.tookEffect} of ${faults.injected}` : ''] : []),
    {text: verdict, colour: VERDICT_COLOURS[verdict]},
  ]);
  const head = ['Scenario', 'Trials', ...(hasFaults ? ['Faults that took effect'] : []), 'Verdict'];
  const byReason = new Map<string, string[]>();
  for (const {name, reason} of scenarios)
    if (reason && !reasons.includes(reason)) byReason.set(reason, [...(byReason.get(reason) ?? []), name]);
  return [
    drawTable(head, rows, hasFaults ? [1, 2] : [1], style),
    ...[...byReason].flatMap(([reason, names]) => wrap(`${names.join(', ')}: ${reason}`, style.width, '  ', '    ')),
  ];
}
