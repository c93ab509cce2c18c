import {isMap, type Json, type JsonMap} from '../../history/object.js';
import {valueAt, type Path} from '../../history/path.js';
import {isCustom} from '../subject/definitions.js';
import type {Manifest, Subject} from '../subject/subject.js';
import {isReference, whyOffLimits} from './off-limits.js';
import {otherValues} from './other-values.js';
import type {KindSchema, Schema} from './schema.js';
import type {Field} from './vary.js';

/** Each costs two fresh objects and several trials. */
const MOST_FIELDS = 12;
const MOST_INPUTS = 2;
/** So many have a second other value, which lets a burst go both up and down. */
const WIDELY_VARIED = 2;
const DEEPEST_ABSENT = 3;
const EXTRA_KEY = 'extra';
const NOT_SPEC = new Set(['apiVersion', 'kind', 'metadata', 'status']);

/** What the user wrote matters most to them, so it comes first. */
enum Rank {
  Given,
  Input,
  Optional,
  Shape,
  Reference,
}

export interface Derived {
  fields: Field[];
  leftOut: Array<{of: Manifest; path: Path; reason: string}>;
}

export interface DeriveRequest {
  subject: Subject;
  schema: KindSchema;
  /** The target as the server would store it, which shows defaults that the schema doesn't. */
  defaulted?: unknown;
  sandboxed: boolean;
}

/** Small, safe values to move between, from the schema and the sample. Dry runs and fresh objects weed them out later. */
export function derive(request: DeriveRequest): Derived {
  const {target, inputs} = request.subject;
  const search = new Search(request);
  const content = Object.entries(target.object).filter(([key]) => !NOT_SPEC.has(key));
  search.visitMap([], request.schema.root, Object.fromEntries(content) as JsonMap);
  if (isCustom(target.type)) search.add(Rank.Shape, ['metadata', 'labels', EXTRA_KEY], [undefined, 'a']);

  const found = [
    ...search.found,
    ...inputs.flatMap((input) => inputField(input, request.sandboxed)).slice(0, MOST_INPUTS),
  ].sort((a, b) => a.rank - b.rank);
  const fields = found.map(({field}, index) => ({
    ...field,
    values: field.values.slice(0, index < WIDELY_VARIED ? 3 : 2),
  }));
  const surplus = fields
    .splice(MOST_FIELDS)
    .map(({of, path}) => ({of, path, reason: `only ${MOST_FIELDS} fields are tried`}));
  return {fields, leftOut: [...search.leftOut, ...surplus]};
}

function inputField(of: Manifest, sandboxed: boolean): Array<{rank: Rank; field: Field}> {
  if (of.type.resource !== 'configmaps' && of.type.resource !== 'secrets') return [];
  return ['stringData', 'data']
    .flatMap((part) => {
      const data = valueAt(of.object, [part]);
      const encoding = of.type.resource === 'secrets' && part === 'data' ? 'base64' : 'utf8';
      const decoded = (stored: Json | undefined): string =>
        typeof stored === 'string' ? Buffer.from(stored, encoding).toString() : '';
      const [key, value] =
        Object.entries(isMap(data) ? data : {}).find(
          ([name, stored]) => !whyOffLimits(name, decoded(stored), sandboxed),
        ) ?? [];
      if (key === undefined || typeof value !== 'string') return [];
      const text = decoded(value);
      // A further line break changes a file without breaking it.
      const other = text.includes('\n') || /^[{[]/.test(text) ? `${text}\n` : (otherValues({}, key, text)[0] as string);
      const values = [value, Buffer.from(other).toString(encoding)];
      return [{rank: Rank.Input, field: {of, path: [part, key], values, guessed: true}}];
    })
    .slice(0, 1);
}

class Search {
  readonly found: Array<{rank: Rank; field: Field}> = [];
  readonly leftOut: Derived['leftOut'] = [];
  readonly #target: Manifest;

  constructor(private readonly request: DeriveRequest) {
    this.#target = request.subject.target;
  }

  add(rank: Rank, path: Path, values: Field['values']): void {
    const field = {of: this.#target, path, values, guessed: true, refers: rank === Rank.Reference};
    if (values.length > 1) this.found.push({rank, field});
    else this.#leave(path, 'no other valid value could be made up');
  }

  visitMap(path: Path, schema: Schema, value: JsonMap | undefined): void {
    const {properties = {}, additionalProperties: other} = schema;
    // A built-in kind's nested options, such as a Pod template's, number hundreds, and many are dangerous.
    const withAbsent = path.length < (isCustom(this.#target.type) ? DEEPEST_ABSENT : 2);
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
    if (reason !== undefined) return this.#leave(path, reason);
    if (key === 'labels' && value !== undefined && !isCustom(this.#target.type))
      return this.#leave(path, 'a selector depends on it');
    if (Array.isArray(value) || (value === undefined && schema.type === 'array'))
      return this.#visitList(path, schema, key, value ?? []);
    if (isMap(value)) return this.visitMap(path, schema, value);
    if (value === undefined && schema.type === 'object') {
      if (schema.required?.length) return this.#leave(path, 'it is unset, and has required fields');
      return this.visitMap(path, schema, undefined);
    }
    const current = value ?? valueAt(this.request.defaulted, path);
    const isText = current === undefined ? schema.type === 'string' : typeof current === 'string';
    // An item's own name, such as a container's, refers to nothing.
    const namesItem = key === 'name' && /^(?:containers|ports|env)$/.test(String(path.at(-3)));
    const namesInput = this.request.subject.inputs.some(({object}) => object.metadata.name === value);
    const refers = isText && !schema.enum && !namesItem && (namesInput || isReference(key));
    if (refers && value === undefined) return this.#leave(path, 'it would refer to nothing');
    const rank = refers ? Rank.Reference : value === undefined ? Rank.Optional : Rank.Given;
    const others = otherValues(schema, key, current ?? undefined);
    this.add(rank, path, [value ?? undefined, ...(value === undefined ? others.slice(0, 1) : others)]);
  }

  #visitList(path: Path, schema: Schema, key: string, items: Json[]): void {
    const item = this.request.schema.resolve(schema.items ?? {});
    const [first, last] = [items[0], items.at(-1)];
    if (first !== undefined) this.#visit([...path, 0], item, first);
    if (items.length > 1) return this.add(Rank.Shape, [...path, items.length - 1], [last, undefined]);
    if (isReference(key) || items.length >= (schema.maxItems ?? Infinity)) return;
    const added = isMap(first) ? anotherItem(first) : otherValues(item, key, first)[0];
    if (added !== undefined) this.add(Rank.Shape, [...path, items.length], [undefined, added]);
    else this.#leave(path, 'it is empty, and the sample shows no item');
  }

  /** What a field is called. The `value` of a `{name, value}` pair, as in `env`, goes by that name. */
  #labelOf(path: Path): string {
    const name = path.at(-1) === 'value' ? valueAt(this.#target.object, [...path.slice(0, -1), 'name']) : undefined;
    return typeof name === 'string' ? name : String(path.findLast((segment) => typeof segment === 'string'));
  }

  #leave(path: Path, reason: string): void {
    this.leftOut.push({of: this.#target, path, reason});
  }
}

/** A copy that differs where items must: in its name and its ports. */
function anotherItem(item: JsonMap): JsonMap {
  const entries = Object.entries(item).map(([key, value]): [string, Json | undefined] => {
    return [key, /^(?:name|key)$|port$/i.test(key) ? (otherValues({}, key, value)[0] ?? value) : value];
  });
  return Object.fromEntries(entries);
}
