import {delimiter, resolve} from 'node:path';
import type {ConnectOptions} from '../kube/connect.js';
import {readDuration} from '../model/duration.js';
import {DEFAULT_TIMEOUT_MS, MIN_QUIET_MS, type Settings} from '../model/settings.js';
import {UserError} from '../model/user-error.js';
import type {SourceOptions} from '../run/session/live-sources.js';
import type {SandboxOptions} from '../sandbox/sandbox.js';
import type {Assertions} from './config/merge.js';
import {contradictionsIn} from './options/contradictions.js';
import type {kubectlOptions, sandboxOptions, sourceOptions, verdictOptions} from './options/declarations.js';
import type {NameOf, Values} from './options/option.js';

type Sources = Values<typeof sourceOptions> & {record?: string; kubeconfig?: string; command?: string[]};

/** For a duration that has been validated. */
export function millisecondsOf(duration: string | undefined): number | undefined {
  return duration === undefined ? undefined : readDuration(duration, true);
}

export function refuseContradictions(options: Parameters<typeof contradictionsIn>[0], name: NameOf): void {
  const [first] = contradictionsIn(options, name);
  if (first) throw new UserError(first.message);
}

export function settingsOf(options: Values<typeof verdictOptions> & Assertions): Settings {
  const {allow, failOn, strict, maxConflicts, intent, expect} = options;
  return {
    timeoutMs: millisecondsOf(options.timeout) ?? DEFAULT_TIMEOUT_MS,
    quietMs: millisecondsOf(options.quietPeriod) ?? MIN_QUIET_MS,
    policy: {allow, failOn, strict, maxConflicts},
    intent,
    expect,
  };
}

export function connectOptionsOf(
  options: Values<typeof kubectlOptions>,
  terminal?: ConnectOptions['terminal'],
): ConnectOptions {
  return {
    kubeconfig: options.kubeconfig,
    kuberc: options.kuberc,
    context: options.context,
    cluster: options.cluster,
    user: options.user,
    namespace: options.namespace,
    server: options.server,
    token: options.token,
    as: options.as,
    asGroup: options.asGroup,
    asUid: options.asUid,
    certificateAuthority: options.certificateAuthority,
    clientCertificate: options.clientCertificate,
    clientKey: options.clientKey,
    tlsServerName: options.tlsServerName,
    insecureSkipTlsVerify: options.insecureSkipTlsVerify,
    requestTimeoutMs: millisecondsOf(options.requestTimeout),
    terminal,
  };
}

export function sandboxOptionsOf(
  options: Values<typeof sandboxOptions>,
): Pick<SandboxOptions, 'version' | 'controllers' | 'assets'> {
  return {version: options.kubernetesVersion, controllers: options.controllers, assets: options.assets};
}

export function sourceOptionsOf(options: Sources, name: NameOf): SourceOptions {
  const {logsNamespace, record, command = []} = options;
  const [auditLogs, logs] = [[...new Set(options.auditLog)], [...new Set(options.logs)]];
  const overwritten = [...auditLogs, ...logs].find((path) => record && resolve(path) === resolve(record));
  if (overwritten)
    throw new UserError(`${name('record')} would overwrite the log ${overwritten}. Give it another path.`);
  if (logsNamespace !== undefined && logs.length === 0) {
    throw new UserError(`${name('logsNamespace')} needs a workload. Add ${name('logs')} TYPE/NAME, or leave it out.`);
  }
  return {auditLogs, logs, logsNamespace, controllerCommand: command};
}

/** The files that a live run's options have it read. */
export function filesRead({auditLog = [], logs = [], kubeconfig}: Sources): string[] {
  return [...auditLog, ...logs, ...(kubeconfig ? [kubeconfig] : (process.env.KUBECONFIG?.split(delimiter) ?? []))];
}
