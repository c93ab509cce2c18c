import {configToYaml} from '../config/write.js';
import type {Finding, Mask, Report} from '../judge/report.js';
import {showCount, showList} from '../judge/words.js';
import {drawCounts, isLowerBound} from './counts.js';
import {drawContended, drawEpisodes, drawMetrics, drawWriters} from './episodes.js';
import {drawFields} from './fields.js';
import {drawList, firstOf} from './list.js';
import {printable} from './printable.js';
import {PLAIN, type Style} from './style.js';
import {drawObjects, drawScenarios, VERDICT_COLOURS} from './tables.js';
import {isError, titleOfReasons} from './verdict.js';
import {duration, label, wrap} from './words.js';

const INDENT = '    ';
const MOST_RESIDUE = 5;
const MOST_MASKS = 8;

/** The report as text. What matters most comes last, where the eye lands. */
export function drawReport(report: Report, style: Style = PLAIN): string {
  const qualified = new Set(report.objects.flatMap(({object}) => object.namespace ?? [])).size > 1;
  const findings = report.findings.toSorted((a, b) => Number(isError(a)) - Number(isError(b)));
  const blocks = [
    [...drawObjects(report.objects, qualified, isLowerBound(report), style), ...drawScenarios(report.scenarios, style)],
    drawFields(report.fields, style),
    drawCounts(report, style),
    drawEpisodes(report, style),
    drawContended(report, style),
    drawWriters(report, style),
    drawMetrics(report, style),
    drawList('Left out of comparisons', describeMasks(report.masks), style),
    drawList('Residue, which is harmless', firstOf(report.residue, MOST_RESIDUE), style),
    drawList('Not covered', report.limits, style),
    ...findings.map((finding) => drawFinding(finding, qualified, style)),
    drawList(titleOfReasons(report.verdict), report.reasons, style),
    drawVerdict(report, style),
  ];
  return blocks
    .filter((lines) => lines.length > 0)
    .map((lines) => lines.join('\n'))
    .join('\n\n');
}

/** One item a reason. */
function describeMasks(masks: Mask[]): string[] {
  const byReason = new Map<string, string[]>();
  for (const {object, path, reason} of masks)
    byReason.set(reason, [...(byReason.get(reason) ?? []), `${object} ${path}`]);
  const items = [...byReason].map(([reason, fields]) => `${reason}: ${showList(new Set(fields))}`);
  return firstOf(items, MOST_MASKS);
}

export function drawFinding(finding: Finding, qualified: boolean, style: Style): string[] {
  const {rule, severity, object, message, details = [], steps = [], scenarios = [], advice, replay, allowed} = finding;
  const notes = [...scenarios, ...(severity === 'warning' ? ['warning'] : []), ...(allowed ? ['allowed'] : [])];
  const title = isError(finding)
    ? style.paint('red', `✗ ${printable(rule)}`)
    : style.paint('yellow', `! ${printable(rule)}`);
  return [
    `${title}  ${printable(label(object, qualified) + (notes.length > 0 ? `  (${notes.join(', ')})` : ''))}`,
    ...wrap(message, style.width, INDENT),
    ...details.flatMap((detail) => wrap(detail, style.width, INDENT, `${INDENT}  `)),
    ...steps.flatMap((step, index) => wrap(step, style.width, `${INDENT}${index + 1}. `)),
    ...drawReproduced(finding),
    ...(advice ? wrap(advice, style.width, INDENT) : []),
    ...drawDeclaration(finding),
    // On one line, so that it can be pasted.
    ...(replay ? [`${INDENT}Replay: ${printable(replay)}`] : []),
  ];
}

function drawReproduced({reproduced}: Finding): string[] {
  if (!reproduced?.tries) return [];
  const {failed, tries} = reproduced;
  return [`${INDENT}Failed again in ${failed} of ${tries} ${tries === 1 ? 'try' : 'tries'}.`];
}

/** At the margin and never wrapped: YAML that is pasted with an indent lands under the key above it. */
function drawDeclaration({declaration}: Finding): string[] {
  if (!declaration) return [];
  const yaml = configToYaml({intent: declaration}).trimEnd().split('\n');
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
    duration(durationMs),
    seed !== undefined && `seed ${seed}`,
  ].filter(Boolean);
  const word = verdict.toUpperCase();
  const [first = '', ...rest] = wrap(`${subject}  (${facts.join(', ')})`, style.width, `${word}  `);
  return [style.paint('bold', style.paint(VERDICT_COLOURS[verdict], word)) + first.slice(word.length), ...rest];
}
