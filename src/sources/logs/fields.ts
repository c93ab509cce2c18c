import {isMap} from '../../model/object.js';

const PAIR = /(?<![^\s{])([\w.-]+)=(?:"((?:[^"\\]|\\.)*)"|(\{[^{}]*\})|(\S*))/g;
const LABEL = /^[a-z\d](?:[a-z\d-]{0,61}[a-z\d])?$/;
/** `shop/web`, but not `apps/v1`. */
const REFERENCE = /^([a-z\d][a-z\d-]*)\/(?!v\d+(?:(?:alpha|beta)\d+)?$)[a-z\d][a-z\d.-]*$/;
const NOT_REFERENCES = /^(?:caller|logger|controller|source|file|func|image|path|type|contentType|msg|message)$/;

/** The `key=value` pairs of klog and logfmt. */
export function pairsOf(text: string): Record<string, unknown> {
  return Object.fromEntries(
    [...text.matchAll(PAIR)].map(([, key = '', quoted, map, bare]) => [key, map ? mapIn(map) : (quoted ?? bare)]),
  );
}

export function mapIn(json: string): Record<string, unknown> | undefined {
  try {
    const value: unknown = JSON.parse(json);
    return isMap(value) ? value : undefined;
  } catch {
    return undefined;
  }
}

/** The namespace being reconciled, which is nearly always the contended object's too. */
export function namespaceOf(fields: Record<string, unknown>): string | undefined {
  const entries = Object.entries(fields);
  return [
    ...entries.map(([key, value]) => (/^(?:ns|(?:\w+[._])?namespace)$/i.test(key) ? value : undefined)),
    ...entries.map(([key, value]) => {
      if (isMap(value)) return value.namespace ?? value.Namespace;
      return typeof value === 'string' && !NOT_REFERENCES.test(key) ? REFERENCE.exec(value)?.[1] : undefined;
    }),
  ].find((value): value is string => typeof value === 'string' && LABEL.test(value));
}

export function controllerOf({controller, logger}: Record<string, unknown>): string | undefined {
  if (typeof controller === 'string' && /^[\w./-]{1,100}$/.test(controller)) return controller;
  // The built-in controllers are named only by their logger.
  return typeof logger === 'string' ? /^[\w-]{1,100}-controller(?=$|\.)/.exec(logger)?.[0] : undefined;
}
