import {LIMITS} from '../model/limits.js';
import {factsOfJson, mapOf, textOf} from '../kube/body-facts.js';
import type {WatchEvent} from './facts.js';
import {ChunkFraming, LENGTH_BYTES, LengthFraming, LineFraming, type Framing} from './framing.js';
import {eventOfProtobuf} from './protobuf.js';

const OPENING_BRACE = 0x7b;

export interface WatchFormat {
  framing: Framing;
  /** Returns no fields for a malformed frame, which is therefore never dropped. */
  read: (frame: Buffer) => WatchEvent;
}

export function watchFormat(contentType = ''): WatchFormat {
  if (contentType.includes('json')) return {framing: new LineFraming(), read: withinSizeLimit(eventOfJson)};
  if (!contentType.includes('protobuf')) return {framing: new ChunkFraming(), read: () => ({})};
  return {
    framing: new LengthFraming(),
    read: withinSizeLimit((frame) => eventOfProtobuf(frame.subarray(LENGTH_BYTES))),
  };
}

/** Over WebSocket each message is one event, with no length before it, and the handshake names no content type. */
export function messageFormat(): WatchFormat {
  const read = (message: Buffer): WatchEvent => (message[0] === OPENING_BRACE ? eventOfJson : eventOfProtobuf)(message);
  return {framing: new ChunkFraming(), read: withinSizeLimit(read)};
}

function withinSizeLimit(read: WatchFormat['read']): WatchFormat['read'] {
  return (frame) => (frame.length > LIMITS.tapBody ? {} : read(frame));
}

function eventOfJson(frame: Buffer): WatchEvent {
  try {
    const {type, object} = mapOf(JSON.parse(frame.toString()));
    const {namespace, uid} = mapOf(mapOf(object).metadata);
    const {name, version, owners} = factsOfJson(object);
    return {type: textOf(type), namespace: textOf(namespace), name, uid: textOf(uid), version, owners};
  } catch {
    return {};
  }
}
