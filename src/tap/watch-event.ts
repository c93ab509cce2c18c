import {LIMITS} from '../limits.js';
import {factsOfJson, mapOf, textOf} from '../sources/body-facts.js';
import {ChunkFraming, LENGTH_BYTES, LengthFraming, LineFraming, type Framing} from './framing.js';
import {eventOfProtobuf} from './protobuf.js';

/** All that is read of one event of a watch. Bookmarks and errors have no name. */
export interface WatchEvent {
  type?: string;
  namespace?: string;
  name?: string;
  uid?: string;
  version?: string;
  owners?: string[];
}

export interface WatchFormat {
  framing: Framing;
  /** A frame that can't be read gives nothing, and so is never hidden. */
  read: (frame: Buffer) => WatchEvent;
}

export function watchFormat(contentType = ''): WatchFormat {
  if (contentType.includes('json')) return {framing: new LineFraming(), read: unlessHuge(eventOfJson)};
  if (!contentType.includes('protobuf')) return {framing: new ChunkFraming(), read: () => ({})};
  return {framing: new LengthFraming(), read: unlessHuge((frame) => eventOfProtobuf(frame.subarray(LENGTH_BYTES)))};
}

function unlessHuge(read: WatchFormat['read']): WatchFormat['read'] {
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
