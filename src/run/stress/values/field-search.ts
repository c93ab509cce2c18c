import {isMap, type Json, type JsonMap} from '../../../model/object.js';
import {formatPath, valueAt, type Path} from '../../../model/path.js';
import {isCustom} from '../subject/definitions.js';
import type {Manifest, Subject} from '../subject/subject.js';
import {ChangeList, type ChangeTraits} from './change-list.js';
import type {Change} from './change.js';
import {embeddedAt, type Embedded} from './embedded.js';
import {anotherItem, EXTRA_KEY, otherLists} from './lists.js';
import {grown, MadeUp, zeroOf} from './made-up.js';
import {
  isAddress,
  isReference,
  isSaidToBeFixed,
  longTimeFor,
  namesExisting,
  restrictionOf,
  whyFixed,
} from './off-limits.js';
import {ANY_TEXT, otherValues} from './other-values.js';
import {isCount, Rank, rankOf, type Candidate} from './rank.js';
import type {KindSchema, Schema} from './schema.js';
import {switchesOff, switchFor} from './switches.js';
import type {Field} from './vary.js';

/** A field that the sample doesn't set can be a main field only down to this depth. */
const MAX_UNSET_DEPTH = 3;
/** A liveness or startup probe takes only 1. */
const PODS_MAY_REFUSE = /^successThreshold$/;
export const NOT_SPEC = new Set(['apiVersion', 'kind', 'metadata', 'status']);

export interface DeriveRequest {
  subject: Subject;
  schema: KindSchema;
  /** The target as the server would store it, which shows defaults that the schema doesn't. */
  defaulted?: unknown;
  sandboxed: boolean;
}

export interface LeftOut {
  of: Manifest;
  path: Path;
  reason: string;
}

/** What a field takes over from the fields around it. */
interface Context extends Pick<Change, 'needs' | 'isAlone'> {
  /** It can't be one of the main fields, which every scenario varies. */
  isMinor?: boolean;
  /** Neither it nor anything under it may be removed or emptied. */
  isKept?: boolean;
  isRequired?: boolean;
  isAddress?: boolean;
  /** The map or list of scalars that it is an entry of, which counts as one field. */
  within?: Path;
  /** The last segment of its path is a key of the user's choosing, which says nothing about the field. */
  isUserKey?: boolean;
}

/** Walks the target's schema and sample, and collects the changes to try and the reasons for leaving out the rest. */
export class FieldSearch {
  /** The fields that could be main fields. */
  readonly candidates: Candidate[] = [];
  readonly leftOut: LeftOut[] = [];
  /** The fields of the schema. A map, a list of scalars and an embedded Kubernetes type each count as one. */
  readonly ownFields = new Set<string>();
  readonly changes: ChangeList;
  readonly #target: Manifest;
  readonly #madeUp: MadeUp;

  constructor(private readonly request: DeriveRequest) {
    this.#target = request.subject.target;
    this.changes = new ChangeList(this.#target);
    this.#madeUp = new MadeUp(request.schema.resolve);
  }

  addCandidate(
    rank: Rank,
    path: Path,
    values: Field['values'],
    more: Pick<Field, 'refers' | 'default'> = {},
    depth = path.length,
  ): void {
    const field = {of: this.#target, path, values, guessed: true, ...more};
    if (values.length > 1) this.candidates.push({rank, depth, field});
  }

  leaveOut(path: Path, reason: string, {within = path}: Pick<Context, 'within'> = {}): void {
    this.ownFields.add(formatPath(within));
    this.leftOut.push({of: this.#target, path, reason});
  }

  visitObject(path: Path, schema: Schema, value: JsonMap | undefined, context: Context = {needs: []}): void {
    const {properties = {}, required = []} = schema;
    const isCustomKind = isCustom(this.#target.type);
    // A built-in kind's nested options, such as a Pod template's, number hundreds, and many are dangerous.
    const keys = Object.keys({...value, ...((isCustomKind || path.length < 2) && properties)}).filter(
      (key) => path.length > 0 || !NOT_SPEC.has(key),
    );
    const off = switchesOff(properties, value);
    const firstChanges = new Map<string, Change | undefined>();
    const isSwitch = (key: string): number => Number(off.includes(key));
    for (const key of keys.toSorted((a, b) => isSwitch(b) - isSwitch(a))) {
      const turnedOn = firstChanges.get(switchFor(key, off) ?? '');
      const inner = value?.[key] ?? undefined;
      const isDeep = inner === undefined && path.length >= MAX_UNSET_DEPTH;
      const change = this.#visit([...path, key], properties[key] ?? {}, inner, {
        ...context,
        needs: turnedOn?.value === true ? [...context.needs, turnedOn] : context.needs,
        isMinor: context.isMinor === true || isDeep,
        isRequired: required.includes(key),
        isAddress: false,
        isUserKey: false,
      });
      firstChanges.set(key, change);
    }
  }

  /** Gives a scalar's first change. */
  #visit(path: Path, given: Schema, value: Json | undefined, around: Context): Change | undefined {
    const {resolve} = this.request.schema;
    const schema = resolve(given);
    const key = around.isUserKey ? '' : String(path.findLast((segment) => typeof segment === 'string'));
    const long = this.request.sandboxed && isCustom(this.#target.type) ? longTimeFor(key, schema) : undefined;
    if (long !== undefined) return this.changes.add(path, long, {...this.#traits(around, path), isDoubtful: true});
    const context = this.#restricted(path, value, around);
    if (!context) return undefined;
    if (key === 'labels' && value !== undefined && !isCustom(this.#target.type))
      return void this.leaveOut(path, 'a selector depends on it', context);
    // The spec itself is always searched in full, even if it looks like an embedded type.
    const isSpec = path.length === 1 && key === 'spec';
    const embedded = isSpec ? undefined : embeddedAt(schema, key, value, resolve);
    const isObject = isMap(value) || (value === undefined && schema.type === 'object');
    if (embedded) this.#visitEmbedded(path, embedded, value, context);
    else if (Array.isArray(value) || (value === undefined && schema.type === 'array'))
      this.#visitList(path, schema, key, value, context);
    else if (!isObject) return this.#visitScalar(path, schema, key, value, context);
    else if (schema.additionalProperties) this.#visitMap(path, schema, value, context);
    else if (value === undefined) this.#visitAbsentObject(path, schema, context);
    else this.visitObject(path, schema, value, context);
    if (typeof value === 'object' && path.length > 1 && this.#mayRemove(path, context) && !selectsOthers(value))
      this.changes.add(path, undefined, {...this.#traits(context), isFurther: true, isDoubtful: true});
    return undefined;
  }

  /** Undefined if the field is left out. */
  #restricted(path: Path, value: Json | undefined, context: Context): Context | undefined {
    const {sandboxed} = this.request;
    const restriction = restrictionOf(this.#labelOf(path), value, sandboxed);
    if (!restriction) return context;
    const {reason, inSandbox} = restriction;
    if (!sandboxed || inSandbox === 'nothing') return void this.leaveOut(path, reason, context);
    return {
      ...context,
      isMinor: true,
      isAlone: context.isAlone === true || inSandbox === 'alone',
      isKept: context.isKept === true || inSandbox === 'narrowed',
      isAddress: isAddress(restriction),
    };
  }

  #visitAbsentObject(path: Path, schema: Schema, context: Context): void {
    const {sandboxed} = this.request;
    if (!schema.properties) return this.leaveOut(path, 'its schema does not say what it holds', context);
    if (!schema.required?.length) {
      // An object that is there, with all its fields missing.
      if (sandboxed && path.length > 1 && !context.isKept)
        this.changes.add(path, {}, {...this.#traits(context), isFurther: true, isDoubtful: true});
      return this.visitObject(path, schema, undefined, context);
    }
    if (!sandboxed) return this.leaveOut(path, 'it is unset, and has required fields', context);
    const smallest = this.#madeUp.smallest(schema, path) as JsonMap;
    const added = this.changes.add(path, smallest, {...this.#traits(context), isDoubtful: true});
    this.visitObject(path, schema, smallest, {...context, needs: [...context.needs, added]});
  }

  #visitMap(path: Path, schema: Schema, value: JsonMap | undefined, around: Context): void {
    const other = schema.additionalProperties;
    const entry = this.request.schema.resolve(typeof other === 'object' ? other : {type: 'string'});
    const context = {...around, within: around.within ?? path, isRequired: false, isUserKey: true};
    const keys = Object.keys(value ?? {});
    const [first] = keys;
    if (first !== undefined) this.#visit([...path, first], entry, value?.[first], context);
    if (keys.length > 1 && this.#mayRemove(path, context))
      this.changes.add([...path, keys.at(-1) as string], undefined, {...this.#traits(context, path), isFurther: true});
    // A map of quantities has the names of resources for keys.
    const isOfResources = entry.format === 'quantity' || entry['x-kubernetes-int-or-string'];
    const like = first === undefined ? otherValues(entry, '', undefined)[0] : value?.[first];
    const added = isOfResources ? undefined : (like ?? this.#madeUp.smallest(entry, [...path, EXTRA_KEY]));
    if (added === undefined || keys.includes(EXTRA_KEY))
      return first === undefined ? this.leaveOut(path, 'no valid entry could be generated', context) : undefined;
    if (this.#isMain(context) && like !== undefined)
      this.addCandidate(Rank.Shape, [...path, EXTRA_KEY], [undefined, like]);
    const texts = added === ANY_TEXT ? [0, 1].flatMap(() => this.#madeUp.scalar(entry, '', undefined, []) ?? []) : [];
    this.changes.addValues([...path, EXTRA_KEY], undefined, texts[0] ? texts : [added], this.#traits(context, path));
  }

  #visitScalar(path: Path, schema: Schema, key: string, value: Json | undefined, context: Context): Change | undefined {
    const {sandboxed, defaulted, subject} = this.request;
    const keys = path.filter((segment) => typeof segment === 'string');
    const current = value ?? valueAt(defaulted, path) ?? undefined;
    const fixed = whyFixed(keys.join('.'));
    if (fixed !== undefined) return void this.#addGrowth(path, current, fixed, context);
    if (path.at(-3) === 'ports' && (key === 'name' || (key === 'targetPort' && typeof value === 'string')))
      return void this.leaveOut(path, 'other fields refer to a port by its name', context);
    if (isCustom(this.#target.type) && isSaidToBeFixed(schema.description))
      return void this.leaveOut(path, 'its description says that it applies only at creation', context);
    const isText = current === undefined ? schema.type === 'string' : typeof current === 'string';
    // An item's own name, such as a container's, refers to nothing.
    const namesItem = key === 'name' && /^(?:containers|env)$/.test(String(path.at(-3)));
    const namesInput = subject.inputs.some(({object}) => object.metadata.name === value);
    const refers = isText && !schema.enum && !namesItem && (namesInput || isReference(key));
    if (refers && value === undefined && !sandboxed)
      return void this.leaveOut(path, 'it would name an object that does not exist', context);

    const named = key === '' ? [] : path;
    const others = this.#allowed(path, otherValues(schema, key, current, named));
    // Any other name may be one that the controller gives to a child.
    const isLookedUp = refers && (namesInput || namesExisting(keys.slice(-2).join('.')));
    if (this.#isMain(context) && !(refers && value === undefined)) {
      const rank = isLookedUp ? Rank.Reference : rankOf(path, key, value, others[0]);
      const values = [value ?? undefined, ...(value === undefined ? others.slice(0, 1) : others)];
      this.addCandidate(rank, path, values, {refers, default: schema.default});
    }

    const next = (from: Json | undefined): Json[] => {
      const isPlainText = isText && !schema.enum;
      const made =
        context.isAddress && isPlainText
          ? this.#madeUp.address(key, from)
          : this.#madeUp.scalar(schema, key, from, named);
      return this.#allowed(path, made === undefined ? [] : [made]);
    };
    const [first = others[0]] = next(current);
    if (first === undefined) return void this.leaveOut(path, 'no other valid value could be generated', context);
    const further = [
      ...(value === undefined ? next(first) : this.#mayRemove(path, context) ? [undefined] : []),
      ...(sandboxed && !context.isKept ? zeroOf(schema, first) : []),
    ];
    const isFreeText = value === undefined && others[0] === ANY_TEXT;
    const change = this.changes.addValues(path, value, [first, ...further], {
      ...this.#traits(context, path),
      isAlone: context.isAlone === true || isCount(key),
      isDoubtful: isLookedUp || context.isAddress === true || isFreeText || PODS_MAY_REFUSE.test(key),
    });
    change.field.refers = refers;
    return change;
  }

  #addGrowth(path: Path, size: Json | undefined, reason: string, context: Context): void {
    const larger = this.request.sandboxed ? grown(size) : undefined;
    if (larger === undefined) return this.leaveOut(path, reason, context);
    this.changes.add(path, larger, {...this.#traits(context, path), isAlone: true, isOneWay: true});
  }

  /** Drops the values that would collide with another item of the list, or expose a Service outside the cluster. */
  #allowed(path: Path, others: Json[]): Json[] {
    const list = valueAt(this.#target.object, path.slice(0, -2));
    const isKey = /^(?:name|mountPath)$|port$/i.test(String(path.at(-1)));
    const taken = Array.isArray(list) && isKey ? list.map((item) => valueAt(item, path.slice(-1))) : [];
    const barred = ['LoadBalancer', 'ExternalName', ...(this.request.sandboxed ? [] : ['NodePort'])];
    return others.filter((other) => ![...taken, ...barred].includes(other));
  }

  #visitEmbedded(path: Path, {name, choices, example}: Embedded, value: Json | undefined, around: Context): void {
    const {sandboxed} = this.request;
    const context = {...around, within: around.within ?? path};
    const before = this.changes.all.length;
    const usesExample = sandboxed && (value === undefined || choices.length === 0);
    for (const choice of choices) {
      const [given, key, inner] = [valueAt(value, choice.path), String(choice.path.at(-1)), [...path, ...choice.path]];
      const fixed = whyFixed(key);
      if (fixed !== undefined) this.#addGrowth(inner, given, fixed, context);
      if (fixed !== undefined || restrictionOf(key, given, sandboxed)) continue;
      const values = choice.values ?? [given, ...otherValues({}, key, given).slice(0, 1)];
      const rank = key === 'image' ? Rank.Release : given === undefined ? Rank.Optional : Rank.Embedded;
      if (this.#isMain(context)) this.addCandidate(rank, inner, values, {}, path.length);
      if (values.length > 1 && !usesExample) this.changes.add(inner, values[1], this.#traits(context, path));
    }
    if (usesExample) {
      const examples = [0, 1].map(() => example(this.#madeUp.next()));
      this.changes.addValues(path, value, examples, this.#traits(context, path));
    }
    if (this.changes.all.length === before) this.leaveOut(path, `no field of ${name} is tried here`, context);
  }

  #visitList(path: Path, schema: Schema, key: string, value: Json[] | undefined, around: Context): void {
    const {sandboxed} = this.request;
    const item = this.request.schema.resolve(schema.items ?? {});
    const items = value ?? [];
    const [first, last] = [items[0], items.at(-1)];
    const holdsObjects = first === undefined ? item.type === 'object' : isMap(first);
    // An item is removed with the list's other changes, so that no index moves under a change to an item.
    const context = {...around, isRequired: true, within: holdsObjects ? around.within : (around.within ?? path)};
    const traits = {...this.#traits(context, holdsObjects ? undefined : path), isDoubtful: true};
    if (first !== undefined) this.#visit([...path, 0], item, first, context);

    const isFull = (isReference(key) && !sandboxed) || items.length >= (schema.maxItems ?? Infinity);
    const another = isFull ? undefined : isMap(last) ? anotherItem(last) : otherValues(item, key, last, path)[0];
    if (this.#isMain(context) && items.length > 1)
      this.addCandidate(Rank.Shape, [...path, items.length - 1], [last, undefined]);
    else if (this.#isMain(context) && another !== undefined && !isReference(key) && !context.isAddress)
      this.addCandidate(Rank.Shape, [...path, items.length], [undefined, another]);

    if (first !== undefined) {
      const lists = otherLists(items, context.isAddress ? undefined : another);
      for (const list of lists.filter(({length}) => length > 0 || (sandboxed && !context.isKept)))
        this.changes.add(path, list, {...traits, isFurther: true});
      return;
    }
    const made = context.isAddress && !holdsObjects ? this.#madeUp.address(key, undefined) : undefined;
    const only = sandboxed ? (made ?? this.#madeUp.smallest(item, [...path, 0])) : another;
    if (only === undefined) return this.leaveOut(path, 'it is empty, and the sample shows no item', context);
    const added = this.changes.add(path, [only], traits);
    if (isMap(only)) this.visitObject([...path, 0], item, only, {...context, needs: [...context.needs, added]});
  }

  #isMain({isMinor, needs}: Context): boolean {
    return !isMinor && needs.length === 0;
  }

  #mayRemove(path: Path, {isKept, isRequired}: Context): boolean {
    return this.request.sandboxed && !isKept && !isRequired && typeof path.at(-1) === 'string';
  }

  /** `path` is that of the field that the change counts for. */
  #traits({needs, isAlone, within}: Context, path?: Path): ChangeTraits {
    const countsFor = path && formatPath(within ?? path);
    if (countsFor !== undefined) this.ownFields.add(countsFor);
    return {needs, isAlone, countsFor};
  }

  /** What a field is called. The `value` of a `{name, value}` pair, as in `env`, goes by that name. */
  #labelOf(path: Path): string {
    const name = path.at(-1) === 'value' ? valueAt(this.#target.object, [...path.slice(0, -1), 'name']) : undefined;
    return typeof name === 'string' ? name : String(path.findLast((segment) => typeof segment === 'string'));
  }
}

/** Whether it holds a selector or a namespace, without which a copy could act on other trials' objects. */
function selectsOthers(value: Json | undefined): boolean {
  if (typeof value !== 'object' || value === null) return false;
  return Object.entries(value).some(
    ([key, inner]) => restrictionOf(key, undefined, true)?.inSandbox === 'narrowed' || selectsOthers(inner),
  );
}
