import {UserError} from '../user-error.js';
import type {ConfigFile} from './find.js';

/**
 * The keys that a file may set just by being in the current folder. The others run a program (as a kubeconfig can),
 * send credentials elsewhere, change who the user is, or overwrite a file. A new key is unsafe until it is listed.
 */
const HARMLESS = new Set(
  `scenario seed parallel shrink shrinkTime sameNamespace dryRun sandbox kubernetesVersion controllers auditLog logs
  logsNamespace output timeout quietPeriod allow failOn strict maxConflicts namespace context requestTimeout
  intent`.split(/\s+/),
);

/** For a file that the user neither named nor asked to run. Dropping its keys could pick the wrong cluster. */
export function refuseUnsafe({path}: ConfigFile, keys: string[]): void {
  const unsafe = keys.filter((key) => !HARMLESS.has(key));
  if (unsafe.length === 0) return;
  throw new UserError(
    `${path} in this folder sets ${unsafe.join(', ')}, which a file may do only if you ask for it. ` +
      `Add --config ${path} to use it, or --no-config to ignore it.`,
  );
}
