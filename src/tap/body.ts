import type {IncomingHttpHeaders} from 'node:http';
import {gunzipSync} from 'node:zlib';
import {parseYaml} from '../files/bounded-yaml.js';
import {LIMITS} from '../model/limits.js';
import {factsOfJson, factsOfJsonDelete, type BodyFacts} from '../kube/body-facts.js';
import {factsOfProtobuf, factsOfProtobufDelete, isProtobuf} from './protobuf.js';

/** A complete request or reply, still encoded. */
export interface Payload {
  headers: IncomingHttpHeaders;
  body: Buffer;
}

const MAX_PLAIN_MESSAGE = 500;

/** Returns no facts for a body that is malformed or too large. Validating it is the API server's job. */
export function factsOfPayload({headers, body}: Payload, holds: 'object' | 'delete-options' = 'object'): BodyFacts {
  if (body.length === 0 || body.length > LIMITS.tapBody) return {};
  try {
    const bytes = headers['content-encoding'] === 'gzip' ? gunzipSync(body, {maxOutputLength: LIMITS.tapBody}) : body;
    if (isProtobuf(bytes)) return holds === 'object' ? factsOfProtobuf(bytes) : factsOfProtobufDelete(bytes);
    const type = headers['content-type'] ?? '';
    // A proxy in front of the API server reports its errors in plain text.
    if (type.startsWith('text/plain')) return {status: {message: bytes.toString('utf8', 0, MAX_PLAIN_MESSAGE).trim()}};
    const value = parse(bytes.toString(), type);
    return holds === 'object' ? factsOfJson(value) : factsOfJsonDelete(value);
  } catch {
    return {};
  }
}

/** Most clients send JSON under the apply-YAML media type, and it is far quicker to read. */
function parse(text: string, contentType: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return contentType.includes('yaml') ? parseYaml(text, 'The body') : undefined;
  }
}
