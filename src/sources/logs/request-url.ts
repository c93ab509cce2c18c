import type {Write} from '../../model/write.js';
import {UNKNOWN_RESOURCE} from '../conflict-messages.js';

const FAILED_REQUEST =
  /Failure executing: \w+ at: \S*?\/(?:api|apis\/([\w.-]+))\/v\w+\/(?:namespaces\/([\w-]+)\/)?(\w+)(?:\/([\w.:-]*\w))?/;

/** fabric8 quotes the URL, which has what the message lacks: the namespace, and the object of an apply. */
export function withRequestUrl(conflicts: Write[], line: string): Write[] {
  const [, group, namespace, plural, name] = FAILED_REQUEST.exec(line) ?? [];
  if (plural === undefined) return conflicts;
  const named = {resource: group ? `${plural}.${group}` : plural, name};
  return conflicts.map((conflict) => ({...conflict, ...(conflict.resource === UNKNOWN_RESOURCE && named), namespace}));
}
