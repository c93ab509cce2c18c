import type {KubeObject} from '../history/object.js';
import type {Path} from '../history/path.js';

// What clients and operator frameworks keep on an object for their own use.

/** Copies of the object itself, as kubectl and others keep, and kopf's notes on its progress. */
const OWN_KEY = /[/.]last-(?:applied|handled)|^kopf\.zalando\.org\//;
const HANDLER = /^kopf$|create|update|resume|_fn$|^on_/;

export function isFrameworkKey(key: string): boolean {
  return OWN_KEY.test(key);
}

/** kopf stores what each handler returns in the status, under the handler's name, so it shows which of them have run. */
export function isHandlerResult({metadata}: KubeObject, [top, name]: Path): boolean {
  return (
    top === 'status' &&
    HANDLER.test(String(name)) &&
    Object.keys(metadata.annotations ?? {}).some((key) => /\/last-handled-configuration/.test(key))
  );
}
