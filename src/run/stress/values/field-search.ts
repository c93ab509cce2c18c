import {isMap, type Json, type JsonMap} from '../../../model/object.js';
import {valueAt, type Path} from '../../../model/path.js';
import {isCustom} from '../subject/definitions.js';
import type {Manifest, Subject} from '../subject/subject.js';
import {embeddedAt, freePort, type Embedded} from './embedded.js';
import {isReference, namesExisting, whyFixed, whyOffLimits} from './off-limits.js';
import {ANY_TEXT, otherValues} from './other-values.js';
import type {KindSchema, Schema} from './schema.js';
import type {Field} from './vary.js';

/** Fields that the sample doesn't set are tried only down to this depth. */
const MAX_UNSET_DEPTH = 3;
export const EXTRA_KEY = 'extra';
export const NOT_SPEC = new Set(['apiVersion', 'kind', 'metadata', 'status']);
const COUNT = /^(?:replicas|replicaCount|size|clusterSize|instances|members|nodes|workers)$/;
const RELEASE = /^(?:image|version|tag)$/;

/**
 * The order in which fields are chosen: those that users change most, then those that the sample sets, then the rest.
 */
export enum Rank {
  Count,
  Release,
  Given,
  Input,
  /** Set in the sample, inside an embedded Kubernetes type such as a Pod template. */
  Embedded,
  Optional,
  MadeUp,
  /** Adds or removes a list item or a map key. */
  Shape,
  Reference,
}

export interface DeriveRequest {
  subject: Subject;
  schema: KindSchema;
  /** The target as the server would store it, which shows defaults that the schema doesn't. */
  defaulted?: unknown;
  sandboxed: boolean;
}

export interface Candidate {
  rank: Rank;
  /** The length of its path. All fields of an embedded type count as being at that type's depth. */
  depth: number;
  field: Field;
}

export interface LeftOut {
  of: Manifest;
  path: Path;
  reason: string;
}

/** Walks the target's schema and sample, and collects the fields that can be varied and the reasons for the rest. */
export class FieldSearch {
  readonly candidates: Candidate[] = [];
  readonly leftOut: LeftOut[] = [];
  readonly #target: Manifest;

  constructor(private readonly request: DeriveRequest) {
    this.#target = request.subject.target;
  }

  add(
    rank: Rank,
    path: Path,
    values: Field['values'],
    more: Pick<Field, 'refers' | 'default'> = {},
    depth = path.length,
  ): void {
    const field = {of: this.#target, path, values, guessed: true, ...more};
    if (values.length > 1) this.candidates.push({rank, depth, field});
    else this.leaveOut(path, 'no other valid value could be generated');
  }

  visitMap(path: Path, schema: Schema, value: JsonMap | undefined): void {
    const {properties = {}, additionalProperties: other} = schema;
    // A built-in kind's nested options, such as a Pod template's, number hundreds, and many are dangerous.
    const withAbsent = path.length < (isCustom(this.#target.type) ? MAX_UNSET_DEPTH : 2);
    const keys = Object.keys({...value, ...(withAbsent && properties)}).filter(
      (key) => path.length > 0 || !NOT_SPEC.has(key),
    );
    if (!other)
      return keys.forEach((key) => this.#visit([...path, key], properties[key] ?? {}, value?.[key] ?? undefined));

    const entry = this.request.schema.resolve(other === true ? {type: 'string'} : other);
    const [first] = keys;
    if (first !== undefined) this.#visit([...path, first], entry, value?.[first], true);
    // A map of quantities has the names of resources for keys.
    if (entry.format === 'quantity' || entry['x-kubernetes-int-or-string']) return;
    const added = first === undefined ? otherValues(entry, '', undefined)[0] : value?.[first];
    if (added !== undefined && !keys.includes(EXTRA_KEY))
      this.add(Rank.Shape, [...path, EXTRA_KEY], [undefined, added]);
  }

  /** `userKey`: the last segment is a key of the user's choosing, which says nothing about the field. */
  #visit(path: Path, given: Schema, value: Json | undefined, userKey = false): void {
    const schema = this.request.schema.resolve(given);
    const key = userKey ? '' : String(path.findLast((segment) => typeof segment === 'string'));
    const reason = whyOffLimits(this.#labelOf(path), value, this.request.sandboxed);
    if (reason !== undefined) return this.leaveOut(path, reason);
    if (key === 'labels' && value !== undefined && !isCustom(this.#target.type))
      return this.leaveOut(path, 'a selector depends on it');
    // The spec itself is always searched in full, even if it looks like an embedded type.
    const embedded =
      path.length > 1 || key !== 'spec' ? embeddedAt(schema, key, value, this.request.schema.resolve) : undefined;
    if (embedded) return this.#visitEmbedded(path, embedded, value);
    if (Array.isArray(value) || (value === undefined && schema.type === 'array'))
      return this.#visitList(path, schema, key, value ?? []);
    if (isMap(value)) return this.visitMap(path, schema, value);
    if (value === undefined && schema.type === 'object') {
      if (schema.required?.length) return this.leaveOut(path, 'it is unset, and has required fields');
      return this.visitMap(path, schema, undefined);
    }
    this.#visitScalar(path, schema, key, value);
  }

  #visitScalar(path: Path, schema: Schema, key: string, value: Json | undefined): void {
    const keys = path.filter((segment) => typeof segment === 'string');
    const fixed = whyFixed(keys.join('.'));
    if (fixed !== undefined) return this.leaveOut(path, fixed);
    if (path.at(-3) === 'ports' && (key === 'name' || (key === 'targetPort' && typeof value === 'string')))
      return this.leaveOut(path, 'other fields refer to a port by its name');
    const current = value ?? valueAt(this.request.defaulted, path);
    const isText = current === undefined ? schema.type === 'string' : typeof current === 'string';
    // An item's own name, such as a container's, refers to nothing.
    const namesItem = key === 'name' && /^(?:containers|env)$/.test(String(path.at(-3)));
    const namesInput = this.request.subject.inputs.some(({object}) => object.metadata.name === value);
    const refers = isText && !schema.enum && !namesItem && (namesInput || isReference(key));
    if (refers && value === undefined) return this.leaveOut(path, 'it would name an object that does not exist');
    const others = this.#allowed(path, otherValues(schema, key, current ?? undefined, key === '' ? [] : path));
    // Any other name may be one that the controller gives to a child.
    const isLookedUp = refers && (namesInput || namesExisting(keys.slice(-2).join('.')));
    const values = [value ?? undefined, ...(value === undefined ? others.slice(0, 1) : others)];
    const rank = isLookedUp ? Rank.Reference : rankOf(path, key, value, others[0]);
    this.add(rank, path, values, {refers, default: schema.default});
  }

  /** Drops the values that would collide with another item of the list, or expose a Service outside the cluster. */
  #allowed(path: Path, others: Json[]): Json[] {
    const list = valueAt(this.#target.object, path.slice(0, -2));
    const isKey = /^(?:name|mountPath)$|port$/i.test(String(path.at(-1)));
    const taken = Array.isArray(list) && isKey ? list.map((item) => valueAt(item, path.slice(-1))) : [];
    const barred = ['LoadBalancer', 'ExternalName', ...(this.request.sandboxed ? [] : ['NodePort'])];
    return others.filter((other) => ![...taken, ...barred].includes(other));
  }

  #visitEmbedded(path: Path, {name, choices}: Embedded, value: Json | undefined): void {
    const before = this.candidates.length;
    for (const choice of choices) {
      const [given, key] = [valueAt(value, choice.path), String(choice.path.at(-1))];
      if (whyOffLimits(key, given, this.request.sandboxed)) continue;
      const values = choice.values ?? [given, ...otherValues({}, key, given).slice(0, 1)];
      const rank = key === 'image' ? Rank.Release : given === undefined ? Rank.Optional : Rank.Embedded;
      if (values.length > 1) this.add(rank, [...path, ...choice.path], values, {}, path.length);
    }
    const some = this.candidates.length > before;
    this.leaveOut(path, some ? `only a few fields of ${name} are tried` : `no field of ${name} is tried here`);
  }

  #visitList(path: Path, schema: Schema, key: string, items: Json[]): void {
    const item = this.request.schema.resolve(schema.items ?? {});
    const [first, last] = [items[0], items.at(-1)];
    if (first !== undefined) this.#visit([...path, 0], item, first);
    if (items.length > 1) return this.add(Rank.Shape, [...path, items.length - 1], [last, undefined]);
    if (isReference(key) || items.length >= (schema.maxItems ?? Infinity)) return;
    const added = isMap(first) ? anotherItem(first) : otherValues(item, key, first, path)[0];
    if (added !== undefined) this.add(Rank.Shape, [...path, items.length], [undefined, added]);
    else this.leaveOut(path, 'it is empty, and the sample shows no item');
  }

  /** What a field is called. The `value` of a `{name, value}` pair, as in `env`, goes by that name. */
  #labelOf(path: Path): string {
    const name = path.at(-1) === 'value' ? valueAt(this.#target.object, [...path.slice(0, -1), 'name']) : undefined;
    return typeof name === 'string' ? name : String(path.findLast((segment) => typeof segment === 'string'));
  }

  leaveOut(path: Path, reason: string): void {
    this.leftOut.push({of: this.#target, path, reason});
  }
}

function rankOf(path: Path, key: string, value: Json | undefined, other: Json | undefined): Rank {
  // A text that is made up from nothing seldom means anything to the operator.
  if (value === undefined && other === ANY_TEXT) return Rank.MadeUp;
  // An unset nested field, such as `metrics.image`, may belong to a feature that is turned off.
  if (value === undefined && path.length > 2) return Rank.Optional;
  if (COUNT.test(key)) return Rank.Count;
  if (RELEASE.test(key)) return Rank.Release;
  return value === undefined ? Rank.Optional : Rank.Given;
}

/** A copy of a list item, with a new name, ports and mount path, since those must be unique. */
function anotherItem(item: JsonMap): JsonMap {
  const entries = Object.entries(item).map(([key, value]): [string, Json | undefined] => {
    if (/port$/i.test(key) && typeof value === 'number') return [key, freePort(value, [])];
    if (key === 'mountPath') return [key, `/${EXTRA_KEY}`];
    if (typeof value !== 'string' || !/^(?:name|key)$/.test(key)) return [key, value];
    // A port's name has at most 15 characters.
    return [
      key,
      Object.keys(item).some((other) => /port$/i.test(other)) ? EXTRA_KEY : otherValues({}, 'name', value)[0],
    ];
  });
  return Object.fromEntries(entries);
}
