import type {Json, JsonMap} from '../../../model/object.js';
import type {Path} from '../../../model/path.js';
import {embeddedAt} from './embedded.js';
import {ANY_TEXT, defaultOf, fits, otherValues} from './other-values.js';
import type {KindSchema, Schema} from './schema.js';

/** Names that every cluster has, for references that would otherwise keep Pods from being created. */
const EXISTING: Array<[RegExp, string]> = [
  [/^priorityClassName$/, 'system-cluster-critical'],
  [/^serviceAccount(?:Name)?$/, 'default'],
];

/** Few, so that a count stays small. */
const NUMBERS_FOR_A_NAME = 2;

/** Makes up valid values. Texts differ from field to field, so that a child or an error that holds one shows its source. */
export class MadeUp {
  #count = 0;
  /** How many absent numbers of each name have been given a value. */
  readonly #numbers = new Map<string, number>();

  constructor(private readonly resolve: KindSchema['resolve']) {}

  /** A number that no other value has had. */
  next(): number {
    return ++this.#count;
  }

  /** Another value for a scalar, if there is one. */
  scalar(schema: Schema, key: string, current: Json | undefined, path: Path): Json | undefined {
    const [other] = otherValues(schema, key, current, path);
    if (current !== undefined || schema.enum) return other;
    if (typeof other === 'number') return this.#numberFor(schema, key, other);
    if (typeof other !== 'string') return other;
    const existing = EXISTING.find(([name]) => name.test(key))?.[1];
    const own = other === ANY_TEXT ? `extra-${this.next()}` : other.replace('/app:', `/app-${this.next()}:`);
    return existing ?? (fits(schema, own) ? own : other);
  }

  /** Two fields with one name get different numbers, so that reading one for the other shows. */
  #numberFor({maximum = Infinity, multipleOf = 1}: Schema, key: string, first: number): number {
    const earlier = this.#numbers.get(key) ?? 0;
    this.#numbers.set(key, earlier + 1);
    const own = first + (earlier % NUMBERS_FOR_A_NAME) * multipleOf;
    return own < maximum ? own : first;
  }

  /** An address of the same form that leads nowhere: under `.invalid`, or in a range kept for documentation. */
  address(key: string, current: Json | undefined): string {
    const count = this.next();
    const [host, ip] = [`extra-${count}.invalid`, `192.0.2.${(count % 254) + 1}`];
    if (typeof current === 'string') {
      if (/^\d+(?:\.\d+){3}/.test(current)) return current.replace(/^[\d.]+/, ip);
      return current.replace(/^(\w+:\/\/)?([^/@]*@)?[^/:]*/, `$1$2${host}`);
    }
    if (/ur[il]s?$/i.test(key)) return `https://${host}`;
    return /email/i.test(key) ? `extra@${host}` : /IPs?$/.test(key) ? ip : host;
  }

  /** The smallest value that the schema accepts: an object has only its required fields, and the name that it stands for. */
  smallest(given: Schema, path: Path): Json | undefined {
    const schema = this.resolve(given);
    const key = String(path.findLast((segment) => typeof segment === 'string'));
    const example = embeddedAt(schema, key, undefined, this.resolve)?.example(this.next());
    if (example !== undefined) return example;
    if (schema.type === 'array') {
      const item = this.smallest(schema.items ?? {}, [...path, 0]);
      return item === undefined ? [] : [item];
    }
    if (schema.type !== 'object') return defaultOf(schema) ?? this.scalar(schema, key, undefined, path);
    const {properties = {}, required = []} = schema;
    // Kubernetes' selector of a key in a Secret or ConfigMap requires only the key, but is of no use without the name.
    const needsName = typeof path.at(-1) === 'number' || required.includes('key');
    const keys = [
      ...required,
      ...Object.keys(properties).filter((each) => (each === 'name' && needsName) || each === `${key}Name`),
    ];
    const entries = keys.map((each) => [each, this.smallest(properties[each] ?? {}, [...path, each])]);
    return Object.fromEntries(entries.filter(([, value]) => value !== undefined)) as JsonMap;
  }
}

/** The zero of a scalar's type, if the schema accepts it. */
export function zeroOf(schema: Schema, like: Json): Json[] {
  if (schema.enum) return [];
  if (typeof like === 'number') return (schema.minimum ?? 0) <= 0 && !schema.exclusiveMinimum ? [0] : [];
  if (typeof like === 'string') return !schema.format && fits(schema, '') ? [''] : [];
  return like === true ? [false] : [];
}

/** Twice a claim's size. */
export function grown(size: Json | undefined): string | undefined {
  const [, number, unit] = /^(\d+)([A-Za-z]+)$/.exec(typeof size === 'string' ? size : '') ?? [];
  return Number(number) > 0 ? `${2 * Number(number)}${unit}` : undefined;
}
