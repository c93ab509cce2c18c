import type {Address, ConflictCase, Rejection} from '../model/write.js';

interface StatusDetails {
  name?: string;
  group?: string;
  /** Despite its name, this is nearly always the plural resource. */
  kind?: string;
  causes?: Array<{field?: string}>;
}

export interface ApiStatus {
  code: number;
  reason?: string;
  message?: string;
  details?: StatusDetails;
}

const REASONS: Record<number, string> = {
  400: 'BadRequest',
  401: 'Unauthorized',
  403: 'Forbidden',
  404: 'NotFound',
  405: 'MethodNotAllowed',
  406: 'NotAcceptable',
  409: 'Conflict',
  410: 'Gone',
  413: 'RequestEntityTooLarge',
  415: 'UnsupportedMediaType',
  422: 'Invalid',
  429: 'TooManyRequests',
  500: 'InternalError',
  503: 'ServiceUnavailable',
  504: 'Timeout',
};

/** The first match decides. */
const CASES: Array<[ConflictCase, RegExp]> = [
  ['apply', /Apply failed with \d+ conflict/],
  ['being-deleted', /object is being deleted: /],
  ['precondition', /Precondition failed: |the (?:UID|ResourceVersion) in the precondition/],
  ['stale-version', /the object has been modified/],
  ['exists', /" already exists/],
];

const OBJECT_IN_MESSAGE = [
  /Operation cannot be fulfilled on ([\w.-]+)(?:\/\w+)? "([^"]*)"/,
  /(?:^|\s)([\w.-]+) "([^"]*)" already exists/,
];

/** Messages that the API server builds from names alone. Any other may quote the request's body. */
const NAMES_ONLY = [
  /^(?:secrets|namespaces) "[\w.-]+" not found$/,
  /^secrets(?: "[\w.-]+")? is forbidden: unable to create new content in namespace [\w-]+ because it is being terminated$/,
  /^secrets(?: "[\w.-]+")? is forbidden: User "[^"]*" cannot \w+ resource "secrets" in API group "" in the namespace "[\w-]+"$/,
  /^secrets "[\w.-]+" is forbidden: exceeded quota: [\w.-]+(?:, (?:requested|used|limited): (?:,?[\w/]+=\w+)+)+$/,
  /^Secret "[\w.-]+" is invalid: data: Forbidden: field is immutable when `immutable` is set$/,
];

/** Reads a failed write's Status. The message alone is enough, since logs and old audit events have little else. */
export function parseRejection(status: ApiStatus, written: Address): Rejection {
  const rejection = status.code === 409 ? parseConflict(status, written) : parseOther(status);
  const mayQuoteValue =
    written.resource === 'secrets' &&
    (rejection.case ?? 'other') === 'other' &&
    !NAMES_ONLY.some((pattern) => pattern.test(rejection.message));
  return mayQuoteValue ? {...rejection, ...withheld(status)} : rejection;
}

function parseOther({code, reason, message = ''}: ApiStatus): Rejection {
  return {reason: reason || (REASONS[code] ?? 'Unknown'), message};
}

function parseConflict({reason, message = '', details}: ApiStatus, written: Address): Rejection {
  const found = CASES.find(([, pattern]) => pattern.test(message))?.[0];
  const conflictCase = found ?? (reason === 'AlreadyExists' ? 'exists' : 'other');
  const exists = conflictCase === 'exists' || conflictCase === 'being-deleted';
  const rejection: Rejection = {
    // The Python client calls every 409 a Conflict, so the message takes precedence over the reason.
    reason: exists ? 'AlreadyExists' : found ? 'Conflict' : reason || 'Conflict',
    message,
    case: conflictCase,
  };
  const contended = contendedObject(namedInMessage(message) ?? namedInDetails(details), written);
  return contended ? {...rejection, contended} : rejection;
}

function namedInMessage(message: string): Address | undefined {
  for (const pattern of OBJECT_IN_MESSAGE) {
    const [, resource, name] = pattern.exec(message) ?? [];
    if (resource && name) return {resource, name};
  }
  return undefined;
}

function namedInDetails({kind, group, name}: StatusDetails = {}): Address | undefined {
  return kind && name ? {resource: group ? `${kind}.${group}` : kind, name} : undefined;
}

function contendedObject(named: Address | undefined, written: Address): Address | undefined {
  // A delete's precondition names the written object by its Kind.
  if (!named || /^[A-Z]/.test(named.resource)) return undefined;
  // Plurals only: a resource served under two groups, as Events are, is named by the one it is stored under.
  if (pluralOf(named) === pluralOf(written) && (written.name ?? named.name) === named.name) return undefined;
  const clusterScoped = written.namespace === undefined || pluralOf(named) === 'clusterresourcequotas';
  return clusterScoped ? named : {...named, namespace: written.namespace};
}

function pluralOf({resource}: Address): string {
  return resource.replace(/[./].*/, '');
}

/** A webhook can put a Secret's value in the reason or a field path too, so only well-known ones are kept. */
function withheld({code, details}: ApiStatus): Pick<Rejection, 'reason' | 'message'> {
  const reason = REASONS[code] ?? 'Unknown';
  const fields = (details?.causes ?? []).flatMap(
    ({field = ''}) => /^(?:data|stringData|type|immutable|metadata\.(?:name|labels|annotations))\b/.exec(field) ?? [],
  );
  const where = fields.length > 0 ? ` in ${[...new Set(fields)].join(', ')}` : '';
  return {reason, message: `${reason}${where} (the server's message is withheld: it may quote the Secret)`};
}
