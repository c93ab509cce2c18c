import {UserError} from '../model/user-error.js';

export const DEFAULT_VERSION = '1.34';

/** `1.31` or `1.31.4`, from what the user typed. */
export function parseVersion(text: string): string {
  const version = /^v?(\d+\.\d+(?:\.\d+)?)$/.exec(text.trim().replace(/^(v?\d+\.\d+)\.[x*]$/, '$1'))?.[1];
  if (version === undefined) {
    throw new UserError(`"${text}" is not a Kubernetes version. Give --kubernetes-version as 1.34, 1.34.3 or latest.`);
  }
  return version;
}

/** Whether `version` is the wanted one, or a patch release of it. */
export function satisfies(version: string, wanted: string): boolean {
  return `${version}.`.startsWith(`${wanted}.`);
}

/** Whether `version` is `least` or a later one. */
export function isAtLeast(version: string, least: string): boolean {
  return version.localeCompare(least, 'en', {numeric: true}) >= 0;
}

/** The full releases that satisfy `wanted`, newest first. */
export function candidates(versions: string[], wanted: string): string[] {
  return newestFirst(versions).filter((version) => satisfies(version, wanted));
}

/** `1.34`, of `1.34.3`. */
export function minorOf(version: string): string {
  return version.split('.', 2).join('.');
}

/** Leaves out whatever is not a full release. */
export function newestFirst(versions: string[]): string[] {
  return versions
    .filter((version) => /^\d+\.\d+\.\d+$/.test(version))
    .sort((a, b) => b.localeCompare(a, 'en', {numeric: true}));
}
