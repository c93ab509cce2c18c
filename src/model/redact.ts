import {redacted, secretValues} from './conceal.js';
import {digestOf} from './digest.js';
import {isMap, type JsonMap, type KubeObject} from './object.js';
import {spellingsOf} from './spellings.js';

const REDACTED = /^<redacted:[\da-f]{16}>$/;

/** Annotations in which kubectl, kapp, kopf, Rancher and the like keep a copy of the object. */
const COPY = /last-applied|last-handled|original|applied|token-secret\.value/i;

/** A time is no secret, and an object's own timestamps must stay readable. */
const TIMESTAMP = /^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\dZ$/;

const VALUE_FIELDS = [
  ['data', 'base64'],
  ['stringData', 'utf8'],
] as const;

/**
 * A Secret with a hash in place of each value; any other object as it is. Equal values get equal hashes within one
 * process, even if each holds the name of its own namespace. The values are remembered.
 */
export function redact(object: KubeObject): KubeObject {
  if (!isSecret(object)) return object;
  rememberSecret(object);
  const {namespace, annotations} = object.metadata;
  const hide = (value: unknown, encoding: BufferEncoding): string => {
    const text = typeof value === 'string' ? value : JSON.stringify(value);
    return REDACTED.test(text)
      ? text
      : redacted(digestOfValue(Buffer.from(text, encoding).toString('latin1'), namespace));
  };

  const copy = {...object};
  for (const [field, encoding] of VALUE_FIELDS) {
    const values = object[field];
    if (!isMap(values)) continue;
    copy[field] = Object.fromEntries(Object.entries(values).map(([key, value]) => [key, hide(value ?? '', encoding)]));
  }
  if (annotations) {
    const hidden = Object.entries(annotations).map(([key, value]): [string, string] => [
      key,
      COPY.test(key) || /"(data|stringData)"\s*:/.test(value) ? hide(value, 'utf8') : value,
    ]);
    copy.metadata = {...object.metadata, annotations: Object.fromEntries(hidden)};
  }
  return copy;
}

/** If a body is a Secret, notes its values, so that a copy elsewhere can be given the same hash. */
export function rememberSecret(body: unknown): void {
  if (!isMap(body) || !isSecret(body)) return;
  const metadata: JsonMap = isMap(body.metadata) ? body.metadata : {};
  const namespace = typeof metadata.namespace === 'string' ? metadata.namespace : undefined;
  for (const [field, encoding] of VALUE_FIELDS) {
    const values = body[field];
    for (const value of isMap(values) ? Object.values(values) : []) {
      if (typeof value === 'string' && !REDACTED.test(value)) rememberValue(value, encoding, namespace);
    }
  }
}

function rememberValue(value: string, encoding: BufferEncoding, namespace: string | undefined): void {
  const bytes = Buffer.from(value, encoding);
  const text = bytes.toString('latin1');
  // A service account's Secret holds its own namespace, which is not secret.
  if (text.trim() === namespace || TIMESTAMP.test(text)) return;
  const digest = digestOfValue(text, namespace);
  secretValues.addOnce(`${namespace} ${digest}`, digest, () => spellingsOf(bytes));
}

function digestOfValue(latin1: string, namespace: string | undefined): string {
  return digestOf(namespace ? latin1.replaceAll(namespace, '\0namespace\0') : latin1, 'latin1');
}

function isSecret({kind, apiVersion}: {kind?: unknown; apiVersion?: unknown}): boolean {
  return kind === 'Secret' && apiVersion === 'v1';
}
