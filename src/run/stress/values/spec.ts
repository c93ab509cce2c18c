import {isDeepStrictEqual} from 'node:util';
import {isMap, type Json, type JsonMap, type KubeObject} from '../../../model/object.js';
import {formatPath, valueAt, withValue, type Path} from '../../../model/path.js';
import {showList, showValue} from '../../../model/words.js';
import {argumentFor, type Manifest, type Subject} from '../subject/subject.js';
import type {Field} from './vary.js';

const MOST_REMOVALS = 8;

/** One desired state of the target and its inputs: a value for each field. */
export class Spec {
  constructor(
    readonly subject: Subject,
    readonly values: ReadonlyMap<Field, Json | undefined>,
    /** The one field that it is about. The base has none, nor has a spec that changes several. */
    readonly field?: Field,
    /** All the fields in which it differs from the base, or that `field` needs. */
    readonly changed: Field[] = field ? [field] : [],
  ) {}

  /** Each field's first value. */
  static base(subject: Subject, fields: Field[]): Spec {
    return new Spec(subject, new Map(fields.map((field) => [field, field.values[0]])));
  }

  /** One field at a time, since a controller that follows one field may repair another in passing. */
  variants(): Spec[] {
    return [...this.values.keys()].flatMap((field) => field.values.slice(1).map((value) => this.with(field, value)));
  }

  with(field: Field, value: Json | undefined): Spec {
    return new Spec(this.subject, new Map(this.values).set(field, value), field);
  }

  /** The values are applied in order, after those that it has. */
  withAll(values: ReadonlyMap<Field, Json | undefined>, field?: Field): Spec {
    return new Spec(this.subject, new Map([...this.values, ...values]), field, [...values.keys()]);
  }

  /** The base with one field taken away, for each field that is never without a value. */
  removals(): Spec[] {
    const always = [...this.values.keys()].filter(
      ({values, path}) => !values.includes(undefined) && typeof path.at(-1) === 'string' && !isContainerImage(path),
    );
    return always.slice(0, MOST_REMOVALS).map((field) => this.with(field, undefined));
  }

  /** Whether the tool chose its value. If that turns out to be no use, it is dropped, and is nobody's fault. */
  get isGuess(): boolean {
    return this.changed.some((field) => field.guessed ?? !field.values.includes(this.values.get(field)));
  }

  get lacksField(): boolean {
    return this.field !== undefined && this.values.get(this.field) === undefined;
  }

  objectOf(manifest: Manifest): KubeObject {
    const own = [...this.values].filter(([{of}]) => of === manifest);
    return own.reduce((object, [{path}, value]) => withValue(object, path, value), manifest.object);
  }

  fieldsChangedFrom(other: Spec): Field[] {
    return [...new Set([...this.values.keys(), ...other.values.keys()])].filter(
      (field) => !isDeepStrictEqual(this.valueFor(field), other.valueFor(field)),
    );
  }

  valueFor(field: Field): Json | undefined {
    return this.values.has(field) ? this.values.get(field) : valueAt(this.objectOf(field.of), field.path);
  }

  /** The objects that an update from `other` would change. */
  manifestsChangedFrom(other: Spec): Manifest[] {
    return [...new Set(this.fieldsChangedFrom(other).map(({of}) => of))];
  }

  nameOf(field: Pick<Field, 'of' | 'path'>): string {
    return `${field.of === this.subject.target ? '' : `${argumentFor(field.of)}:`}${formatPath(field.path)}`;
  }

  show(field: Field): string {
    const value = this.valueFor(field);
    return value !== undefined && field.of.object.kind === 'Secret' ? '<redacted>' : showValue(value);
  }

  /** `spec.size=3`. A base of many fields shows only those in which it departs from the manifests. */
  toString(): string {
    const isShown = ([field, value]: [Field, Json | undefined]): boolean =>
      (this.values.size <= 3 && value !== undefined) || !isDeepStrictEqual(value, valueAt(field.of.object, field.path));
    const fields = this.changed.length > 0 ? this.changed : [...this.values].filter(isShown).map(([field]) => field);
    if (fields.length === 0) return 'its given spec';
    return showList(
      fields.map(
        (field) => `${this.nameOf(field)}${this.values.get(field) === undefined ? ' ' : '='}${this.show(field)}`,
      ),
    );
  }

  /** `set spec.size to 3 and remove spec.note`. */
  changeFrom(other: Spec): string {
    return showList(
      this.fieldsChangedFrom(other).map((field) =>
        this.valueFor(field) === undefined
          ? `remove ${this.nameOf(field)}`
          : `set ${this.nameOf(field)} to ${this.show(field)}`,
      ),
    );
  }
}

/** How a plan names the target or an input: `target`, or `secret/login`. */
export function manifestName({target}: Subject, manifest: Manifest): string {
  return manifest === target ? 'target' : argumentFor(manifest);
}

export function findManifest({target, inputs}: Subject, name: string): Manifest | undefined {
  return name === 'target' ? target : [target, ...inputs].find((each) => isNamed(each, name));
}

/** `name` is `TYPE/NAME`, where the type is a kind or a resource. */
export function isNamed({type, object}: Manifest, name: string): boolean {
  const types = [object.kind.toLowerCase(), type.plural, type.resource];
  const slash = name.indexOf('/');
  return name.slice(slash + 1) === object.metadata.name && types.includes(name.slice(0, slash).toLowerCase());
}

/** Its schema lets it be left out, but no Pod can be made without it. */
function isContainerImage(path: Path): boolean {
  return path.at(-1) === 'image' && /containers$/i.test(String(path.at(-3)));
}

/**
 * The JSON merge patch from one manifest to another, or undefined if they are equal. It replaces a list whole, so the
 * server fills in the list's defaults again, as it would for a fresh object.
 */
export function mergePatch(from: Json | undefined, to: Json | undefined): Json | undefined {
  if (isDeepStrictEqual(from, to)) return undefined;
  if (to === undefined) return null;
  if (!isMap(from) || !isMap(to)) return to;
  const patch: JsonMap = {};
  for (const key of Object.keys({...from, ...to})) {
    const inner = mergePatch(from[key], to[key]);
    if (inner !== undefined) patch[key] = inner;
  }
  return patch;
}
