import {isMap} from '../../model/object.js';

const PAIR = /(?<![^\s{])"?([\w./-]+)"?=(?:"((?:[^"\\]|\\.)*)"|(\{[^{}]*\})|(\S*))/g;
const LABEL = /^[a-z\d](?:[a-z\d-]{0,61}[a-z\d])?$/;
/** `shop/web`, but not `apps/v1`. */
const REFERENCE = /^([a-z\d][a-z\d-]*)\/(?!v\d+(?:(?:alpha|beta)\d+)?$)[a-z\d][a-z\d.-]*$/;
const NOT_REFERENCES =
  /^(?:caller|logger|controller|source|file|func|image|path|type|contentType|msg|message|kubernetes)$|\/controller$/;
const NAME = /^[a-z\d][a-z\d.:-]{0,252}$/;
/** Crossplane's are like `managed/example.com/v1, kind=widget`. */
const CONTROLLER = /^[\w./-]{1,150}(?:, kind=\w+)?$/i;
/** `deployment-controller`, as the built-in ones have it, or `controllers.Widget`. */
const LOGGER = /^([\w-]{1,100}-controller)(?=$|\.)|(?:^|\.)controllers?[._]([\w-]{1,100})/;

/** The `key=value` pairs of klog and logfmt, or klogr's `"key"=value`. */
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
      if (NOT_REFERENCES.test(key)) return undefined;
      if (isMap(value)) return value.namespace ?? value.Namespace;
      return typeof value === 'string' ? REFERENCE.exec(value)?.[1] : undefined;
    }),
  ].find((value): value is string => typeof value === 'string' && LABEL.test(value));
}

/** The name of the object being reconciled. */
export function reconcilingOf(fields: Record<string, unknown>): string | undefined {
  const entries = Object.entries(fields).filter(([key]) => !NOT_REFERENCES.test(key));
  return [
    ...entries.map(([key, value]) => (/^(?:request\.)?name$/i.test(key) ? value : undefined)),
    ...entries.map(([, value]) => {
      if (isMap(value)) return value.name ?? value.Name;
      return typeof value === 'string' && REFERENCE.test(value) ? value.split('/')[1] : undefined;
    }),
  ].find((value): value is string => typeof value === 'string' && NAME.test(value));
}

/** `writer` is a format's own guess, which counts only if no field names the controller. */
export function controllerOf(fields: Record<string, unknown>): string | undefined {
  const named = Object.entries(fields).find(([key]) => /(?:^|[/.])controller$/i.test(key))?.[1];
  const logger = typeof fields.logger === 'string' ? LOGGER.exec(fields.logger) : undefined;
  return [named, logger?.[1] ?? logger?.[2], fields.controllerKind, fields['reconciler kind'], fields.writer].find(
    (value): value is string => typeof value === 'string' && CONTROLLER.test(value),
  );
}
