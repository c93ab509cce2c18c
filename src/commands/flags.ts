import {delimiter, resolve} from 'node:path';
import {Flags, type Interfaces} from '@oclif/core';
import {DEFAULT_TIMEOUT_MS, MIN_QUIET_MS, type Settings} from '../history/settings.js';
import {RULE_IDS} from '../judge/rule-ids.js';
import type {SourceOptions} from '../sources/live-sources.js';
import {UserError} from '../user-error.js';
import {durationFlag} from './duration.js';

export {durationFlag} from './duration.js';
export {connectOptions, kubeFlags} from './kube-flags.js';

const helpGroup = 'VERDICT';
const rules = {helpGroup, helpValue: 'RULE', multiple: true, multipleNonGreedy: true, delimiter: ','} as const;

export const judgeFlags = {
  timeout: durationFlag({helpGroup, summary: 'How long a change may take to settle (default 30s).'}),
  'quiet-period': durationFlag({helpGroup, summary: 'How long it must then stay settled (default 2s).'}),
  allow: Flags.string({...rules, summary: 'Report this rule, but never fail on it.'}),
  'fail-on': Flags.string({...rules, summary: 'Fail on this rule, though it is only a warning.'}),
  strict: Flags.boolean({helpGroup, summary: 'Fail on every warning.'}),
  'max-conflicts': Flags.integer({
    helpGroup,
    helpValue: 'N',
    min: 0,
    summary: 'Fail on more than this many Conflicts.',
  }),
};

export function settingsOf(flags: Partial<Interfaces.InferredFlags<typeof judgeFlags>>): Settings {
  const {allow, 'fail-on': failOn, strict, 'max-conflicts': maxConflicts} = flags;
  checkRules('--allow', allow);
  checkRules('--fail-on', failOn);
  const both = allow?.find((rule) => failOn?.includes(rule));
  if (both) throw new UserError(`${both} is in both --allow and --fail-on. Leave it out of one.`);
  return {
    timeoutMs: flags.timeout ?? DEFAULT_TIMEOUT_MS,
    quietMs: flags['quiet-period'] ?? MIN_QUIET_MS,
    policy: {allow, failOn, strict, maxConflicts},
  };
}

function checkRules(flag: string, names: string[] = []): void {
  const known: readonly string[] = RULE_IDS;
  const unknown = names.find((name) => !known.includes(name));
  if (unknown !== undefined)
    throw new UserError(`${flag}: "${unknown}" is no rule. The rules are ${known.join(', ')}.`);
}

export const outputFlags = {
  output: Flags.option({
    char: 'o',
    options: ['text', 'json', 'jsonl'] as const,
    default: 'text' as const,
    summary: 'json: one report. jsonl: a line for each thing that happens, then the report.',
  })(),
  record: Flags.string({helpValue: 'FILE', summary: 'Save the history to this file as it happens.'}),
  report: Flags.string({
    helpValue: 'FILE',
    multiple: true,
    multipleNonGreedy: true,
    summary: 'Write a report: .json, .xml (JUnit), .md or .html.',
  }),
};

export const sourceFlags = {
  'audit-log': Flags.string({
    helpValue: 'FILE',
    multiple: true,
    multipleNonGreedy: true,
    summary: "Follow the API server's audit log, to see 409s.",
  }),
  logs: Flags.string({
    helpValue: 'FILE|-|TYPE/NAME',
    multiple: true,
    multipleNonGreedy: true,
    summary: "Follow the controller's log, to see 409s: a file, stdin or a workload's Pods.",
  }),
  'logs-namespace': Flags.string({
    helpValue: 'NAMESPACE',
    summary: 'Where the workload of --logs runs (default: the current namespace).',
  }),
};

export function sourceOptions(
  flags: Partial<Interfaces.InferredFlags<typeof sourceFlags>> & {record?: string},
  controllerCommand: string[],
): SourceOptions {
  const {'logs-namespace': logsNamespace, record} = flags;
  const [auditLogs, logs] = [[...new Set(flags['audit-log'])], [...new Set(flags.logs)]];
  const overwritten = [...auditLogs, ...logs].find((path) => record && resolve(path) === resolve(record));
  if (overwritten) throw new UserError(`--record would overwrite the log ${overwritten}. Give it another path.`);
  if (logsNamespace !== undefined && logs.length === 0) {
    throw new UserError('--logs-namespace says where a workload is. Add --logs TYPE/NAME, or leave it out.');
  }
  return {auditLogs, logs, logsNamespace, controllerCommand};
}

/** The files that a live run's flags have it read. */
export function filesRead(flags: {'audit-log'?: string[]; logs?: string[]; kubeconfig?: string}): string[] {
  const kubeconfigs = flags.kubeconfig ? [flags.kubeconfig] : (process.env.KUBECONFIG?.split(delimiter) ?? []);
  return [...(flags['audit-log'] ?? []), ...(flags.logs ?? []), ...kubeconfigs];
}
