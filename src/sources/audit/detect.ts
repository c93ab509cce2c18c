import {EXPORTS} from './exports/index.js';

const KEYS = EXPORTS.map(({key}) => key).join('|');
const EXPORTED_JSON = new RegExp(String.raw`"(?:${KEYS})"\s*[:,]`);
const ANY_YAML = new RegExp(String.raw`^[ -]*(?:auditID|${KEYS}):(?: |\r?$)`, 'm');

/** Whether the start of a file has audit events in JSON, native or exported. */
export function holdsAuditJson(head: string): boolean {
  // An export may quote the native event as a string, which puts backslashes before its quotes.
  const native = /"auditID\\*"\s*:/.test(head) && /"(?:stage|verb)\\*"\s*:/.test(head);
  return native || EXPORTED_JSON.test(head);
}

export function holdsAuditYaml(head: string): boolean {
  return ANY_YAML.test(head);
}
