import type {Policy} from '../../model/settings.js';
import {failsRun} from '../../judge/findings.js';
import type {Finding, Report} from '../../model/report.js';
import {RULE_IDS} from '../../judge/rule-ids.js';

/** One test, as a CI system counts them. */
export interface Case {
  name: string;
  outcome: 'passed' | 'failure' | 'error' | 'skipped';
  /** Why it is not `passed`. */
  reasons: string[];
  /** Includes findings that don't fail the run. */
  findings: Finding[];
}

export interface Judged {
  policy?: Policy;
  /** Why a rule had no evidence to judge in this run. Undefined if it had some. */
  unjudged(rule: string): string | undefined;
}

/** A case for each scenario, or else each rule. They are all passed or skipped only if the verdict is a pass. */
export function casesOf(report: Report, judged: Judged): Case[] {
  const caseOf = (name: string, findings: Finding[], otherwise: Case['outcome'], reasons: string[]): Case => {
    const failing = findings.filter((finding) => failsRun(finding, judged.policy));
    return failing.length > 0
      ? {name, findings, outcome: 'failure', reasons: failing.map(({rule, message}) => `${rule}: ${message}`)}
      : {name, findings, outcome: otherwise, reasons};
  };
  const hasDoubts = report.reasons.length > 0 || report.verdict === 'inconclusive';
  const ruleCase = (rule: string, among: Finding[]): Case => {
    const findings = among.filter((finding) => finding.rule === rule);
    if (hasDoubts) return caseOf(rule, findings, 'error', report.reasons);
    const why = findings.length === 0 ? judged.unjudged(rule) : undefined;
    return why ? caseOf(rule, findings, 'skipped', [why]) : caseOf(rule, findings, 'passed', []);
  };

  const cases = report.scenarios.map(({name, verdict, reason}) => {
    const outcome = ({pass: 'passed', fail: 'failure', inconclusive: 'error', skipped: 'skipped'} as const)[verdict];
    const findings = report.findings.filter(({scenarios}) => scenarios?.includes(name));
    return caseOf(name, findings, outcome, reason ? [reason] : []);
  });
  const placed = new Set(cases.flatMap(({findings}) => findings));
  const rest = report.findings.filter((finding) => !placed.has(finding));
  const rules = new Set([...(report.command === 'stress' ? [] : RULE_IDS), ...rest.map(({rule}) => rule)]);
  cases.push(...[...rules].map((rule) => ruleCase(rule, rest)));

  if (hasDoubts && report.command === 'stress') cases.push(caseOf('run', [], 'error', report.reasons));
  if (report.verdict === 'fail' && !cases.some(({outcome}) => outcome === 'failure')) {
    const reasons = report.findings.map(({rule, message}) => `${rule}: ${message}`);
    cases.push({name: 'verdict', outcome: 'failure', reasons, findings: report.findings});
  }
  return cases;
}
