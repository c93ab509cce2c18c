import {LIMITS} from '../model/limits.js';
import {factsOfJson, mapOf, textOf} from '../kube/body-facts.js';
import type {WatchEvent} from './facts.js';
import {ChunkFraming, LENGTH_BYTES, LengthFraming, LineFraming, type Framing} from './framing.js';
import {eventOfProtobuf, protobufErrorEvent} from './protobuf.js';
import {failureStatus} from './server-errors.js';

const OPENING_BRACE = 0x7b;
/** What kube-apiserver sends on a watch that has fallen behind etcd's compaction. */
const EXPIRED = failureStatus(410, 'The resourceVersion for the provided watch is too old.', 'Expired');

export interface WatchFormat {
  framing: Framing;
  /** Returns no fields for a malformed frame, which is therefore never dropped. */
  read: (frame: Buffer) => WatchEvent;
  /** The frame that ends the watch with a 410, in the encoding of one of its events. Absent for an unknown encoding. */
  expired?: (event: Buffer) => Buffer;
}

export function watchFormat(contentType = ''): WatchFormat {
  if (contentType.includes('json'))
    return {framing: new LineFraming(), read: withinSizeLimit(eventOfJson), expired: expiredInJson};
  if (!contentType.includes('protobuf')) return {framing: new ChunkFraming(), read: () => ({})};
  return {
    framing: new LengthFraming(),
    read: withinSizeLimit((frame) => eventOfProtobuf(frame.subarray(LENGTH_BYTES))),
    expired: () => withLength(protobufErrorEvent(EXPIRED)),
  };
}

/** Over WebSocket each message is one event, with no length before it, and the handshake names no content type. */
export function messageFormat(): WatchFormat {
  const read = (message: Buffer): WatchEvent => (message[0] === OPENING_BRACE ? eventOfJson : eventOfProtobuf)(message);
  const expired = (message: Buffer): Buffer =>
    message[0] === OPENING_BRACE ? expiredInJson() : protobufErrorEvent(EXPIRED);
  return {framing: new ChunkFraming(), read: withinSizeLimit(read), expired};
}

function expiredInJson(): Buffer {
  return Buffer.from(`${JSON.stringify({type: 'ERROR', object: EXPIRED})}\n`);
}

function withLength(event: Buffer): Buffer {
  const length = Buffer.alloc(LENGTH_BYTES);
  length.writeUInt32BE(event.length);
  return Buffer.concat([length, event]);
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
