import type {FieldFacts, SchemaSeen} from '../model/kind-facts.js';
import {groupOf, type KubeObject} from '../model/object.js';
import type {Path} from '../model/path.js';

/** What a schema says of a field, and of those under it. */
export interface Shape extends Omit<FieldFacts, 'path'> {
  inner: Map<string, Shape>;
}

/** The schemas in the history. Built-in kinds have none, and nor does any kind in an older recording. */
export class Schemas {
  readonly #byKind = new Map<string, Shape>();

  take({apiVersion, kind, fields}: SchemaSeen): void {
    const root: Shape = {inner: new Map()};
    for (const {path, list, keys, default: value, map, scalar} of fields) {
      let shape = root;
      for (const key of path) {
        const next = shape.inner.get(key) ?? {inner: new Map()};
        shape.inner.set(key, next);
        shape = next;
      }
      Object.assign(shape, {list, keys, default: value, map, scalar});
    }
    this.#byKind.set(`${apiVersion} ${kind}`, root);
  }

  of({apiVersion, kind}: KubeObject): Shape | undefined {
    return this.#byKind.get(`${apiVersion} ${kind}`);
  }
}

export function shapeAt(root: Shape | undefined, path: Path): Shape | undefined {
  return path.reduce((shape, key) => shape?.inner.get(String(key)) ?? shape?.inner.get('*'), root);
}

/** A CRD's group has a dot in it, and only with approval does it end in `.k8s.io`. */
export function mayBeBuiltIn(object: KubeObject): boolean {
  const group = groupOf(object);
  return !group.includes('.') || group.endsWith('.k8s.io');
}
