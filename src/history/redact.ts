import {createHmac, randomBytes} from 'node:crypto';
import {isMap, type JsonMap, type KubeObject} from './object.js';

/** Never stored, so that a short password can't be guessed from its hash in a recording. */
const KEY = randomBytes(32);
const REDACTED = /^<redacted:[\da-f]{16}>$/;

/** Annotations in which kubectl, kapp, kopf, Rancher and the like keep a copy of the object. */
const COPY = /last-applied|last-handled|original|applied|token-secret\.value/i;

/**
 * A Secret with a hash in place of each value; any other object as it is. Equal values get equal hashes within one
 * process, even if each spells out its own namespace.
 */
export function redact(object: KubeObject): KubeObject {
  if (object.kind !== 'Secret' || object.apiVersion !== 'v1') return object;
  const {namespace, annotations} = object.metadata;
  const hide = (value: unknown, encoding: BufferEncoding): string => {
    const text = typeof value === 'string' ? value : JSON.stringify(value);
    if (REDACTED.test(text)) return text;
    const bytes = Buffer.from(text, encoding).toString('latin1');
    const neutral = namespace ? bytes.replaceAll(namespace, '\0namespace\0') : bytes;
    return `<redacted:${createHmac('sha256', KEY).update(neutral, 'latin1').digest('hex').slice(0, 16)}>`;
  };
  const hideAll = (map: JsonMap, encoding: BufferEncoding): JsonMap =>
    Object.fromEntries(Object.entries(map).map(([key, value]) => [key, hide(value ?? '', encoding)]));

  const copy = {...object};
  if (isMap(object.data)) copy.data = hideAll(object.data, 'base64');
  if (isMap(object.stringData)) copy.stringData = hideAll(object.stringData, 'utf8');
  if (annotations) {
    const hidden = Object.entries(annotations).map(([key, value]): [string, string] => [
      key,
      COPY.test(key) || /"(data|stringData)"\s*:/.test(value) ? hide(value, 'utf8') : value,
    ]);
    copy.metadata = {...object.metadata, annotations: Object.fromEntries(hidden)};
  }
  return copy;
}
