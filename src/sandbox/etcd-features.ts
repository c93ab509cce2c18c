import {execFile} from 'node:child_process';
import {promisify} from 'node:util';
import {isAtLeast, satisfies} from './version.js';

export async function canSkipFsync(etcd: string): Promise<boolean> {
  // Not every version's help lists the flag, but those without it refuse it.
  return (await versionOf(etcd, '--unsafe-no-fsync')) !== undefined;
}

/** Whether the API server trusts this etcd to say how far a watch has got, which streaming lists need. */
export async function reportsWatchProgress(etcd: string): Promise<boolean> {
  const version = (await versionOf(etcd)) ?? '0';
  return isAtLeast(version, satisfies(version, '3.4') ? '3.4.31' : '3.5.13');
}

/** Undefined if it doesn't run with these flags. */
function versionOf(etcd: string, ...flags: string[]): Promise<string | undefined> {
  const options = {env: {ETCD_UNSUPPORTED_ARCH: process.arch}, timeout: 30_000};
  return promisify(execFile)(etcd, [...flags, '--version'], options).then(
    ({stdout}) => /\d+\.\d+\.\d+/.exec(stdout)?.[0],
    () => undefined,
  );
}
