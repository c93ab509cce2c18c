import type {Write} from '../model/write.js';
import {parseRejection} from '../kube/rejection.js';

/** The resource of an apply conflict, whose message names no object, when nothing else names it either. */
export const UNKNOWN_RESOURCE = 'unknown';

/** What people put in place of a name before they share a log: `<redacted>`, `***`, `[removed]` or `REDACTED`. */
const REDACTED = String.raw`REDACTED|[^"\n<*[{…\\]{0,100}(?:[<*[{…]|\\+u003c)[^"\n]{0,100}`;
const NAME = String.raw`"(?:(?<redacted>${REDACTED})|(?<name>[\w.:@-]{1,253}))"`;
const UID = String.raw`[\w-]*`;
const WHY = [
  'the object has been modified(?:; please apply your changes to the latest version and try again)?',
  String.raw`(?:StorageError: invalid object, Code: \d+, Key: [\w./:-]+, ResourceVersion: \d+, AdditionalErrorMsg: )?` +
    String.raw`Precondition failed: \w+ in precondition: ${UID}(?:, \w+ in object meta: ?${UID})?`,
  String.raw`the \w+ in the precondition \(${UID}\) does not match the \w+ in record \(${UID}\)`,
].join('|');
const FIELD = String.raw`(?:\.[\w/-]+|\[[^\]\n]{1,200}\])+`;
const OWNER = String.raw`conflicts? with "[^"\n]{1,128}"(?: with subresource "\w+")?(?: using [\w./-]*\w)?(?: at [\dT:-]+Z)?`;

/**
 * Each pattern matches only the server's own message, since the rest of a line may contain anything, even a credential.
 */
const MESSAGES = [
  String.raw`Operation cannot be fulfilled on (?<resource>[\w.-]+)(?:/\w+)? ${NAME}(?:: (?:${WHY}))?`,
  // Requires a plural, since databases and clouds also say `user "a" already exists`.
  String.raw`(?:object is being deleted: )?(?<![\w.-])(?<resource>[a-z][a-z\d]*(?<![su]|alia)s(?:\.[a-z\d.-]+)?) ${NAME} already exists`,
  String.raw`Apply failed with \d+ conflicts?(?::(?:\s${OWNER}:?(?: ${FIELD}|(?:\n\s*- ${FIELD})*))+)?`,
].map((source) => new RegExp(source, 'g'));
const HINT = /cannot be fulfilled on|already exists|Apply failed with/;

/** A controller logs the parent's namespace even when the conflicting object is cluster-scoped. */
const CLUSTER_SCOPED =
  /^(?:namespaces|nodes|persistentvolumes)$|^(?:cluster(?:roles|rolebindings|resourcequotas)|customresourcedefinitions|apiservices|\w+webhookconfigurations|(?:storage|priority|ingress|runtime)classes|csi(?:drivers|nodes)|volumeattachments|certificatesigningrequests)\./;

export function mayHoldConflict(text: string): boolean {
  return HINT.test(text);
}

/** The 409s that a text quotes, each once, as writes to the contended object. */
export function conflictsIn(text: string, source: 'logs' | 'events', namespace?: string): Write[] {
  if (!mayHoldConflict(text)) return [];
  const plain = unescaped(text);
  const found = new Map<string, Write>();
  for (const pattern of MESSAGES) {
    for (const {0: quoted, groups: {resource = UNKNOWN_RESOURCE, name, redacted} = {}} of plain.matchAll(pattern)) {
      const message = redacted === undefined ? quoted : quoted.replace(`"${redacted}"`, '"<redacted>"');
      const address = {
        resource: asResource(resource),
        ...(namespace !== undefined && !CLUSTER_SCOPED.test(asResource(resource)) && {namespace}),
        ...(name !== undefined && {name}),
      };
      const write: Write = {source, ...address, code: 409, rejection: parseRejection({code: 409, message}, address)};
      if (!found.has(conflictKey(write))) found.set(conflictKey(write), write);
    }
  }
  return [...found.values()];
}

/** Equal for two reports that may be of the same 409. */
export function conflictKey({resource, name, rejection}: Write): string {
  return rejection?.case === 'apply' ? 'apply' : `${resource}/${name}/${rejection?.reason}`;
}

/** Errors are wrapped and quoted again at each layer, so an escape may be any number of backslashes deep. */
export function unescaped(text: string): string {
  return text.replace(/\\+(u0022|["nt])?/g, (all, code?: string) => {
    if (code === undefined) return all;
    return code === 'n' ? '\n' : code === 't' ? '\t' : '"';
  });
}

/** A delete's precondition names the Kind, as in `Deployment.apps`. */
function asResource(named: string): string {
  return named.replace(/^[A-Z]\w*/, (kind) => {
    const singular = kind.toLowerCase();
    if (singular === 'endpoints') return singular;
    return /(?:s|x|ch|sh)$/.test(singular) ? `${singular}es` : `${singular.replace(/(?<![aeiou])y$/, 'ie')}s`;
  });
}
