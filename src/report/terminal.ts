import {printableYaml} from '../model/printable-yaml.js';
import type {Finding, IgnoredField, Report} from '../model/report.js';
import {drawCounts, isLowerBound} from './counts.js';
import {drawCulprits} from './culprits.js';
import {drawFailedReconciles} from './episode-table.js';
import {drawContended, drawEpisodes, drawLead, drawMetrics, drawWriters} from './episodes.js';
import {drawFields} from './fields.js';
import {drawList, firstOf} from './list.js';
import {printable} from '../model/printable.js';
import {PLAIN, type Style} from './style.js';
import {drawObjects, drawScenarios, VERDICT_COLOURS} from './tables.js';
import {isError, titleOfReasons} from './verdict.js';
import {clip, wrap} from '../model/lines.js';
import {showCount, showList, showRef, showSpan} from '../model/words.js';

const INDENT = '    ';
const MOST_RESIDUE = 5;
const MOST_MASKS = 8;
const MOST_FINDINGS = 20;
const MOST_ITEMS = 30;
const LONGEST_TEXT = 1500;

/** The report as text. What matters most comes last, where it stays on screen. With `whole`, for a file, no finding or reason is cut. */
export function drawReport(report: Report, style: Style = PLAIN, whole = false): string {
  const qualified = new Set(report.objects.flatMap(({object}) => object.namespace ?? [])).size > 1;
  const findings = report.findings.toSorted((a, b) => Number(isError(a)) - Number(isError(b)));
  const shown = whole ? new Set(findings) : someOfEachRule(findings);
  const cut = (items: string[]): string[] => (whole ? items : shortList(items));
  const ending = [drawList(titleOfReasons(report.verdict), cut(report.reasons), style), drawVerdict(report, style)];
  if (report.overview) {
    const notCovered = drawList('Not covered', cut(report.limits), style);
    const findingLines = whole
      ? findings.map((each) => drawFinding(each, true, style))
      : [drawCulprits(findings, style)];
    return joined([notCovered, drawFailedReconciles(report, style), ...findingLines, ...ending]);
  }
  return joined([
    drawLead(report, style),
    drawFailedReconciles(report, style),
    [...drawObjects(report.objects, qualified, isLowerBound(report), style), ...drawScenarios(report, style)],
    drawFields(report, style),
    drawCounts(report, style),
    drawEpisodes(report, style),
    drawContended(report, style),
    drawWriters(report, style),
    drawMetrics(report, style),
    drawList('Left out of comparisons', describeMasks(report.masks), style),
    drawList('Harmless differences (residue)', firstOf(report.residue, MOST_RESIDUE), style),
    drawList('Not covered', cut(report.limits), style),
    ...findings
      .filter((finding) => shown.has(finding))
      .map((finding) => drawFinding(whole ? finding : shortFinding(finding), qualified, style)),
    drawOmitted(
      findings.filter((finding) => !shown.has(finding)),
      style,
    ),
    ...ending,
  ]);
}

function joined(blocks: string[][]): string {
  return blocks
    .filter((lines) => lines.length > 0)
    .map((lines) => lines.join('\n'))
    .join('\n\n');
}

/** The first finding of each rule and severity, then the second of each, and so on. Within a round, errors come first. */
function someOfEachRule(findings: Finding[]): Set<Finding> {
  const seen = new Map<string, number>();
  const ranked = findings.map((finding) => {
    const kind = `${finding.rule} ${isError(finding)}`;
    const round = seen.get(kind) ?? 0;
    seen.set(kind, round + 1);
    return {finding, round};
  });
  ranked.sort((a, b) => a.round - b.round || Number(isError(b.finding)) - Number(isError(a.finding)));
  return new Set(ranked.slice(0, MOST_FINDINGS).map(({finding}) => finding));
}

function shortFinding(finding: Finding): Finding {
  return {...finding, message: shortText(finding.message), details: shortList(finding.details ?? [])};
}

function shortList(items: string[]): string[] {
  return firstOf(items, MOST_ITEMS).map(shortText);
}

function shortText(text: string): string {
  return text.length > LONGEST_TEXT ? `${clip(text, LONGEST_TEXT)} (-o json has the rest)` : text;
}

function drawOmitted(findings: Finding[], style: Style): string[] {
  if (findings.length === 0) return [];
  const counts = new Map<string, number>();
  for (const {rule} of findings) counts.set(rule, (counts.get(rule) ?? 0) + 1);
  const tally = [...counts].map(([rule, count]) => `${count} ${rule}`).join(', ');
  return wrap(
    `and ${showCount(findings.length, 'more finding')}: ${tally}; -o json and --report list them`,
    style.width,
  );
}

/** One item for each reason. */
function describeMasks(masks: IgnoredField[]): string[] {
  const byReason = new Map<string, string[]>();
  for (const {object, path, reason} of masks)
    byReason.set(reason, [...(byReason.get(reason) ?? []), `${object} ${path}`]);
  const items = [...byReason].map(([reason, fields]) => `${reason}: ${showList(new Set(fields))}`);
  return firstOf(items, MOST_MASKS);
}

export function drawFinding(finding: Finding, qualified: boolean, style: Style): string[] {
  const {rule, severity, object, message, details = [], steps = [], scenarios = [], advice, allowed} = finding;
  const notes = [...scenarios, ...(severity === 'warning' ? ['warning'] : []), ...(allowed ? ['allowed'] : [])];
  const title = isError(finding)
    ? style.paint('red', `✗ ${printable(rule)}`)
    : style.paint('yellow', `! ${printable(rule)}`);
  return [
    `${title}  ${printable(showRef(object, qualified) + (notes.length > 0 ? `  (${notes.join(', ')})` : ''))}`,
    ...wrap(message, style.width, INDENT),
    ...details.flatMap((detail) => wrap(detail, style.width, INDENT, `${INDENT}  `)),
    ...steps.flatMap((step, index) => wrap(step, style.width, `${INDENT}${index + 1}. `)),
    ...drawReproduced(finding),
    ...(advice ? wrap(advice, style.width, INDENT) : []),
    ...drawDeclaration(finding),
    ...drawReplay(finding),
  ];
}

/** These lines are never wrapped or cut, so that they can be copied. */
function drawReplay({planFile, replay}: Finding): string[] {
  return [
    ...(planFile ? [`${INDENT}Saved plan: ${printable(planFile)}`] : []),
    ...(replay ? [`${INDENT}Replay: ${printable(replay)}`] : []),
  ];
}

function drawReproduced({reproduced}: Finding): string[] {
  if (!reproduced?.tries) return [];
  const {failed, tries} = reproduced;
  return [`${INDENT}Failed again in ${failed} of ${showCount(tries, 'try')}.`];
}

/** Not indented and never wrapped, because YAML that is pasted with an indent becomes part of the key above it. */
function drawDeclaration({declaration}: Finding): string[] {
  if (!declaration) return [];
  const yaml = printableYaml({intent: declaration}).trimEnd().split('\n');
  return [`${INDENT}If this is intended, add to reconcile.yaml:`, '', ...yaml.map(printable), ''];
}

function drawVerdict({verdict, subject, findings, durationMs, seed}: Report, style: Style): string[] {
  const errors = findings.filter(isError).length;
  const allowed = findings.filter((finding) => finding.allowed).length;
  const warnings = findings.length - errors - allowed;
  const facts = [
    errors > 0 && showCount(errors, 'error'),
    warnings > 0 && showCount(warnings, 'warning'),
    allowed > 0 && `${allowed} allowed`,
    showSpan(durationMs),
    seed !== undefined && `seed ${seed}`,
  ].filter(Boolean);
  const word = verdict.toUpperCase();
  const [first = '', ...rest] = wrap(`${subject}  (${facts.join(', ')})`, style.width, `${word}  `);
  return [style.paint('bold', style.paint(VERDICT_COLOURS[verdict], word)) + first.slice(word.length), ...rest];
}
