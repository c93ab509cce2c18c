import {delimiter, resolve} from 'node:path';
import {Flags, type Interfaces} from '@oclif/core';
import type {SourceOptions} from '../sources/live-sources.js';
import {UserError} from '../user-error.js';
import {repeatable} from './repeatable.js';

export const sourceFlags = {
  'audit-log': Flags.string({
    ...repeatable,
    helpValue: 'FILE',
    summary: "Follow the API server's audit log, to see 409s.",
  }),
  logs: Flags.string({
    ...repeatable,
    helpValue: 'FILE|-|TYPE/NAME',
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
