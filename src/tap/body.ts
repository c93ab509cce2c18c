import type {IncomingHttpHeaders} from 'node:http';
import {gunzipSync} from 'node:zlib';
import {parseYaml} from '../bounded-yaml.js';
import {LIMITS} from '../limits.js';
import {factsOfJson, factsOfJsonDelete, type BodyFacts} from '../sources/body-facts.js';
import {factsOfProtobuf, factsOfProtobufDelete, isProtobuf} from './protobuf.js';

/** A whole request or reply, as it travelled. */
export interface Payload {
  headers: IncomingHttpHeaders;
  body: Buffer;
}

const MAX_PLAIN_MESSAGE = 500;

/** A body that can't be read, or is beyond a limit, gives no facts: whether it is valid is for the server to say. */
export function factsOfPayload({headers, body}: Payload, holds: 'object' | 'delete-options' = 'object'): BodyFacts {
  if (body.length === 0 || body.length > LIMITS.tapBody) return {};
  try {
    const bytes = headers['content-encoding'] === 'gzip' ? gunzipSync(body, {maxOutputLength: LIMITS.tapBody}) : body;
    if (isProtobuf(bytes)) return holds === 'object' ? factsOfProtobuf(bytes) : factsOfProtobufDelete(bytes);
    const type = headers['content-type'] ?? '';
    // A proxy in front of the API server fails in plain text.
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
