import {printedVersionOf} from './binary-folder.js';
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
  return printedVersionOf(etcd, ...flags).then(
    (printed) => /\d+\.\d+\.\d+/.exec(printed)?.[0],
    () => undefined,
  );
}
