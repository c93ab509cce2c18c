import type {IncomingMessage, OutgoingHttpHeaders} from 'node:http';
import {Transform} from 'node:stream';
import {isMap, type Json, type Metadata} from '../model/object.js';
import {mapOf} from '../kube/body-facts.js';
import {LineFraming} from './framing.js';

/** Whether the controller may see the object. */
export type IsVisible = (metadata: Metadata) => boolean;

/** Asks for plain JSON, in the same form (objects, metadata or a table). Clients decode by the reply's Content-Type. */
export function plainJsonHeaders({headers}: IncomingMessage): OutgoingHttpHeaders {
  const ranges = (headers.accept ?? '*/*').split(',').map((range) => range.replace(/^[^;]*/, 'application/json'));
  return {accept: [...new Set(ranges)].join(','), 'accept-encoding': 'identity'};
}

/** Removes the hidden objects from a list or a table. */
export function filterList(body: Buffer, isVisible: IsVisible): Buffer {
  const list = JSON.parse(body.toString()) as Json;
  const shown = withoutHidden(list, isVisible);
  return shown === list ? body : Buffer.from(JSON.stringify(shown));
}

/** Whether one event of a watch may be passed on. Bookmarks and errors name no object, and always may. */
export function isEventVisible(event: Buffer, isVisible: IsVisible): boolean {
  const {object} = mapOf(JSON.parse(event.toString()));
  const {metadata, rows} = mapOf(object);
  if (Array.isArray(rows)) return rows.every((row) => isObjectVisible(mapOf(row).object, isVisible));
  return !mapOf(metadata).name || isObjectVisible(object, isVisible);
}

/** Leaves the events of hidden objects out of a watch in JSON. */
export function filterEvents(isVisible: IsVisible): Transform {
  const framing = new LineFraming();
  const partial: Buffer[] = [];
  return new Transform({
    transform(chunk: Buffer, _encoding, done) {
      let start = 0;
      try {
        for (const end of framing.ends(chunk)) {
          const event = Buffer.concat([...partial.splice(0), chunk.subarray(start, (start = end))]);
          if (isEventVisible(event, isVisible)) this.push(event);
        }
      } catch (error) {
        return done(error as Error);
      }
      if (start < chunk.length) partial.push(chunk.subarray(start));
      done();
    },
  });
}

function withoutHidden(list: Json, isVisible: IsVisible): Json {
  if (!isMap(list)) return list;
  const key = Array.isArray(list.rows) ? 'rows' : 'items';
  const all = Array.isArray(list[key]) ? list[key] : [];
  const shown = all.filter((each) => isObjectVisible(key === 'rows' ? mapOf(each).object : each, isVisible));
  const {remainingItemCount, ...metadata} = mapOf(list.metadata);
  return shown.length === all.length ? list : {...list, metadata, [key]: shown};
}

/** A table row may come without its object. It is then hidden, since nothing proves that it belongs to the run. */
function isObjectVisible(object: Json | undefined, isVisible: IsVisible): boolean {
  const {metadata} = mapOf(object);
  return isMap(metadata) && isVisible(metadata as unknown as Metadata);
}
