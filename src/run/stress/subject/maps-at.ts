import {isMap, type JsonMap} from '../../../model/object.js';
import {valueAt} from '../../../model/path.js';

/** The maps in the list at this path. A manifest has not been validated yet, so anything else there is ignored. */
export function mapsAt(root: unknown, ...path: string[]): JsonMap[] {
  const list = valueAt(root, path);
  return Array.isArray(list) ? list.filter(isMap) : [];
}
