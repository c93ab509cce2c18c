import Table from 'cli-table3';
import type {ObjectSummary, Report, ScenarioResult} from '../model/report.js';
import {printable} from '../model/printable.js';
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

/** If there are too many objects, the targets and then the busiest are shown. */
export function drawObjects(objects: ObjectSummary[], qualified: boolean, lowerBound: boolean, style: Style): string[] {
  if (objects.length === 0) return [];
  const rejected = (row: ObjectSummary): number => (row.conflicts ?? 0) + (row.alreadyExists ?? 0);
  const busiest = objects.toSorted(
    (a, b) => ROLES.indexOf(a.role) - ROLES.indexOf(b.role) || rejected(b) - rejected(a) || b.changes - a.changes,
  );
  const shown = new Set(busiest.slice(0, MOST_ROWS));
  const rows = objects
    .filter((row) => shown.has(row))
    .map((row) => [
      showRef(row.object, qualified) + (row.role === 'input' ? ' (input)' : ''),
      String(row.changes),
      String(row.bursts),
      row.conflicts === null && row.alreadyExists === null ? '?' : String(rejected(row)),
      clip(row.state, MOST_STATE),
    ]);
  const head = ['Object', 'Changes', 'Bursts', lowerBound ? '409s, at least' : '409s', 'State'];
  const table = draw(head, rows, [1, 2, 3], style);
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
    verdict,
  ]);
  const head = ['Scenario', 'Trials', ...(hasFaults ? ['Faults that took effect'] : []), 'Verdict'];
  const byReason = new Map<string, string[]>();
  for (const {name, reason} of scenarios)
    if (reason && !reasons.includes(reason)) byReason.set(reason, [...(byReason.get(reason) ?? []), name]);
  return [
    draw(head, rows, hasFaults ? [1, 2] : [1], style),
    ...[...byReason].flatMap(([reason, names]) => wrap(`${names.join(', ')}: ${reason}`, style.width, '  ', '    ')),
  ];
}

function draw(head: string[], rows: string[][], numeric: number[], style: Style): string {
  const widths = head.map((title, column) =>
    Math.max(title.length, ...rows.map((row) => printable(row[column] ?? '').length)),
  );
  const room = style.width - 3 * head.length - 1;
  while (widths.reduce((sum, width) => sum + width) > room) {
    const widest = Math.max(...widths);
    widths[widths.lastIndexOf(widest)] = widest - 1;
  }
  const table = new Table({
    head: head.map((title) => style.paint('bold', title)),
    colAligns: head.map((_, column) => (numeric.includes(column) ? 'right' : 'left')),
    style: {head: [], border: [], compact: true},
  });
  for (const row of rows) {
    table.push(
      row.map((text, column) => {
        if (head[column] === 'Verdict') return style.paint(VERDICT_COLOURS[text as ScenarioResult['verdict']], text);
        const width = widths[column] ?? 1;
        const pieces = new RegExp(`.{1,${width}}`, 'gu');
        return wrap(text, width)
          .flatMap((line) => line.match(pieces) ?? [''])
          .join('\n');
      }),
    );
  }
  return table.toString();
}
