import type {Finding, Report} from '../../judge/report.js';
import {showCount} from '../../judge/words.js';
import {drawCounts} from '../counts.js';
import {printable} from '../printable.js';
import {PLAIN} from '../style.js';
import {drawReport} from '../terminal.js';
import {titleOfReasons} from '../verdict.js';
import {clip, duration, label} from '../words.js';
import {findingText} from './finding-text.js';
import type {Format} from './format.js';

/** Together these keep a report within the 65,536 characters of a GitHub comment. */
const ROOM = {findings: 28_000, list: 6000, table: 6000, details: 12_000, finding: 8000, text: 600};
const MARKS = {pass: '✅', fail: '❌', inconclusive: '⚠️', skipped: '➖'};

/** For a pull request or a job summary. What matters most comes first. */
export class MarkdownReport implements Format {
  render(report: Report): string {
    const {verdict, command, subject, durationMs, seed, findings, reasons, scenarios, objects, limits} = report;
    const facts = [
      `reconcile-${command}`,
      showCount(findings.length, 'finding'),
      duration(durationMs),
      ...(seed === undefined ? [] : [`seed ${seed}`]),
    ];
    const blocks = [
      `## ${MARKS[verdict]} ${verdict.toUpperCase()} ${code(subject)}`.trimEnd(),
      facts.join(', '),
      ...list(titleOfReasons(verdict), reasons),
      ...within(ROOM.findings, findings.map(findingBlock), (more) => more),
      ...table(
        ['Scenario', 'Trials', 'Verdict', 'Reason'],
        scenarios.map((row) => [code(row.name), row.trials, `${MARKS[row.verdict]} ${row.verdict}`, code(row.reason)]),
      ),
      ...table(
        ['Object', 'Changes', 'Bursts', 'State'],
        objects.map((row) => [code(label(row.object, true)), row.changes, row.bursts, code(row.state)]),
      ),
      fenced(clip(drawCounts(report, PLAIN).join('\n'), ROOM.text)),
      ...list('Not covered', limits),
      '<details><summary>Terminal output</summary>',
      fenced(clip(drawReport(report), ROOM.details)),
      '</details>',
    ];
    return `${blocks.join('\n\n')}\n`;
  }
}

function findingBlock(finding: Finding): string {
  const title = `### ${code(finding.rule)} on ${code(label(finding.object))}`;
  // The text's first line says the same as the title, and more.
  return `${title}\n\n${fenced(clip(findingText(finding), ROOM.finding))}`;
}

function list(title: string, items: string[]): string[] {
  if (items.length === 0) return [];
  const lines = items.map((item) => `- ${code(item)}`);
  return [`### ${title}`, within(ROOM.list, lines, (more) => `- ${more}`).join('\n')];
}

/** A table splits at every bare pipe, even in code, and before it reads anything else. */
function table(head: string[], rows: Array<Array<string | number>>): string[] {
  if (rows.length === 0) return [];
  const line = (cells: Array<string | number>): string =>
    `| ${cells
      .map((cell) =>
        String(cell)
          .replace(/\\(?=\|)/g, '\\u005c')
          .replaceAll('|', '\\|'),
      )
      .join(' | ')} |`;
  const body = within(ROOM.table, rows.map(line), (more) => line([more]));
  return [[line(head), line(head.map(() => '---')), ...body].join('\n')];
}

function within(room: number, items: string[], draw: (more: string) => string): string[] {
  let used = 0;
  const kept = items.filter((item) => (used += item.length + 2) <= room);
  const left = items.length - kept.length;
  return left === 0 ? kept : [...kept, draw(`and ${left} more; a .json report lists them`)];
}

/** Backslashes would stop markup, but only code also stops links, @mentions, #references and :emoji:. */
function code(text = ''): string {
  if (text.trim() === '') return '';
  const shown = clip(printable(text), ROOM.text);
  const [ticks, pad] = [ticksAround(shown, 1), /^[` ]|[` ]$/.test(shown) ? ' ' : ''];
  return ticks + pad + shown + pad + ticks;
}

function fenced(text: string): string {
  const ticks = ticksAround(text, 3);
  return `${ticks}text\n${text}\n${ticks}`;
}

function ticksAround(text: string, least: number): string {
  return '`'.repeat((text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length + 1), least));
}
