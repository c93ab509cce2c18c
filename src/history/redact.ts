import {isUtf8} from 'node:buffer';
import {createHmac, randomBytes} from 'node:crypto';
import {secretValues} from './conceal.js';
import {isMap, type JsonMap, type KubeObject} from './object.js';

/** Never stored, so that a short password can't be guessed from its hash in a recording. */
const KEY = randomBytes(32);
const REDACTED = /^<redacted:[\da-f]{16}>$/;

/** Annotations in which kubectl, kapp, kopf, Rancher and the like keep a copy of the object. */
const COPY = /last-applied|last-handled|original|applied|token-secret\.value/i;

/** Longer values are bundles, such as a Helm release, that nobody copies whole. */
const LONGEST_REMEMBERED = 16 * 1024;

const VALUE_FIELDS = [
  ['data', 'base64'],
  ['stringData', 'utf8'],
] as const;

/**
 * A Secret with a hash in place of each value; any other object as it is. Equal values get equal hashes within one
 * process, even if each spells out its own namespace. The values are remembered.
 */
export function redact(object: KubeObject): KubeObject {
  if (!isSecret(object)) return object;
  rememberSecret(object);
  const {namespace, annotations} = object.metadata;
  const hide = (value: unknown, encoding: BufferEncoding): string => {
    const text = typeof value === 'string' ? value : JSON.stringify(value);
    return REDACTED.test(text) ? text : placeholderOf(Buffer.from(text, encoding), namespace);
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
  if (Buffer.byteLength(value, encoding) > LONGEST_REMEMBERED) return;
  const bytes = Buffer.from(value, encoding);
  const text = isUtf8(bytes) ? bytes.toString().trim() : '';
  // A service account's Secret holds its own namespace, which is in plain sight.
  if (text === namespace) return;
  const keyLines = text.includes('PRIVATE KEY-----') ? (text.match(/^[\w+/=]+$/gm) ?? []) : [];
  const placeholder = lazyPlaceholder(value, encoding, namespace);
  for (const spelling of [text, JSON.stringify(text).slice(1, -1), bytes.toString('base64'), ...keyLines]) {
    secretValues.add(spelling, placeholder);
  }
}

/** Few values are ever copied, so few need a hash. */
function lazyPlaceholder(value: string, encoding: BufferEncoding, namespace: string | undefined): () => string {
  let placeholder: string | undefined;
  return () => (placeholder ??= placeholderOf(Buffer.from(value, encoding), namespace));
}

function placeholderOf(value: Buffer, namespace: string | undefined): string {
  const bytes = value.toString('latin1');
  const neutral = namespace ? bytes.replaceAll(namespace, '\0namespace\0') : bytes;
  return `<redacted:${createHmac('sha256', KEY).update(neutral, 'latin1').digest('hex').slice(0, 16)}>`;
}

function isSecret({kind, apiVersion}: {kind?: unknown; apiVersion?: unknown}): boolean {
  return kind === 'Secret' && apiVersion === 'v1';
}
