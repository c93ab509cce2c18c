import type {Finding, Report} from '../../model/report.js';
import {drawCounts} from '../counts.js';
import {printable} from '../../model/printable.js';
import {PLAIN} from '../style.js';
import {drawReport} from '../terminal.js';
import {titleOfReasons} from '../verdict.js';
import {clip} from '../../model/lines.js';
import {showCount, showElapsed, showRef} from '../../model/words.js';
import {findingText} from './finding-text.js';
import type {Format} from './format.js';

/** Budgets in characters. Together they keep a report within the 65,536 characters of a GitHub comment. */
const ROOM = {findings: 28_000, list: 6000, table: 6000, details: 12_000, finding: 8000, replay: 8000, text: 600};
const MARKS = {pass: '✅', fail: '❌', inconclusive: '⚠️', skipped: '➖'};

/** For a pull request or a job summary. What matters most comes first. */
export class MarkdownReport implements Format {
  render(report: Report): string {
    const {verdict, command, subject, durationMs, seed, findings, reasons, scenarios, objects, limits} = report;
    const facts = [
      `reconcile-${command}`,
      showCount(findings.length, 'finding'),
      showElapsed(durationMs),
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
        objects.map((row) => [code(showRef(row.object, true)), row.changes, row.bursts, code(row.state)]),
      ),
      fenced(clip(drawCounts(report, PLAIN).join('\n'), ROOM.text)),
      ...list('Not covered', limits),
      '<details><summary>Terminal output</summary>',
      fenced(clipLines(drawReport(report), ROOM.details)),
      '</details>',
    ];
    return `${blocks.join('\n\n')}\n`;
  }
}

function findingBlock(finding: Finding): string {
  const title = `### ${code(finding.rule)} on ${code(showRef(finding.object))}`;
  const {planFile, replay, ...rest} = finding;
  return [
    title,
    fenced(clip(findingText(rest), ROOM.finding)),
    ...(planFile ? [`Saved plan: ${code(planFile)}`] : []),
    ...(replay ? [replayBlock(printable(replay))] : []),
  ].join('\n\n');
}

/** The command has a block of its own, so that a copy button takes just that. It is shown whole or not at all. */
function replayBlock(command: string): string {
  if (command.length > ROOM.replay) return 'The replay command is too long to show here; a .json report has it.';
  return `Replay:\n\n${fenced(command, 'sh')}`;
}

/** Cuts between lines, so that no replay command is shown in part. */
function clipLines(text: string, room: number): string {
  return text.length <= room ? text : `${text.slice(0, text.lastIndexOf('\n', room) + 1)}…`;
}

function list(title: string, items: string[]): string[] {
  if (items.length === 0) return [];
  const lines = items.map((item) => `- ${code(item)}`);
  return [`### ${title}`, within(ROOM.list, lines, (more) => `- ${more}`).join('\n')];
}

/** Markdown splits a row at every unescaped pipe, even inside code, so pipes are escaped. */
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

/** As many of the first items as fit in `room` characters, then a count of the rest. */
function within(room: number, items: string[], draw: (more: string) => string): string[] {
  let used = 0;
  const kept = items.filter((item) => (used += item.length + 2) <= room);
  const left = items.length - kept.length;
  return left === 0 ? kept : [...kept, draw(`and ${left} more; a .json report lists them`)];
}

/** Backslash escapes would prevent markup, but only a code span also prevents links, @mentions, #references and :emoji:. */
function code(text = ''): string {
  if (text.trim() === '') return '';
  const shown = clip(printable(text), ROOM.text);
  const [ticks, pad] = [ticksAround(shown, 1), /^[` ]|[` ]$/.test(shown) ? ' ' : ''];
  return ticks + pad + shown + pad + ticks;
}

function fenced(text: string, language = 'text'): string {
  const ticks = ticksAround(text, 3);
  return `${ticks}${language}\n${text}\n${ticks}`;
}

function ticksAround(text: string, least: number): string {
  return '`'.repeat((text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length + 1), least));
}
