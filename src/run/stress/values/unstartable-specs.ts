import type {Intent} from '../../../model/intent.js';
import {isMap, refOf, type Json} from '../../../model/object.js';
import {valueAt, type Path} from '../../../model/path.js';
import {NO_SUCH_IMAGE, NO_SUCH_NODE, TOO_MANY_CPUS} from '../../../model/unstartable.js';
import {isAmong, isDeclared} from '../../../judge/fields.js';
import {knownKind} from '../../../judge/kinds.js';
import type {KindSchema, Schema} from './schema.js';
import type {Spec} from './spec.js';

const NOT_SPEC = ['apiVersion', 'kind', 'metadata', 'status'];
/** A schema can refer to itself, so the search goes only this many levels below what the sample sets. */
const MOST_UNSET_LEVELS = 4;
const UNPULLABLE = `example.invalid/${NO_SUCH_IMAGE}`;
/** These have `resources` or an `image` that no container gets. */
const NOT_FOR_CONTAINERS = /^volumes$|claim|persistence|pvc/i;
/** The parts of an image that is split up. A tag is the last choice, since going back from one can look like a downgrade. */
const IMAGE_PARTS = ['repository', 'repo', 'image', 'name', 'tag', 'version'];

/** The base, with a value in it that should keep Pods from starting. Only a trial can show that it reaches one. */
export interface Unstartable {
  spec: Spec;
  by: 'image' | 'selector' | 'request';
  /** The image, or the part of one, that it replaces. */
  replaces?: string;
}

/** A field of the target. */
interface Place {
  path: Path;
  schema: Schema;
  value: Json | undefined;
}

type Found = Pick<Unstartable, 'by' | 'replaces'> & {values: Array<[Path, Json]>};

/** One for each field that looks like a Pod's image, requests, node selector or affinity. The likeliest come first. */
export function unstartableSpecs(base: Spec, {root, resolve}: KindSchema, intent?: Intent): Unstartable[] {
  const {target} = base.subject;
  const object = base.objectOf(target);
  const isUpdatable = (path: Path): boolean =>
    !isDeclared(refOf(object), path, intent?.creationOnly) && !isAmong(path, knownKind(object).creationOnly);

  function* search(place: Place, unsetLevels: number): Generator<Unstartable & {unsetLevels: number; depth: number}> {
    const inner = placesIn(place, resolve);
    const found = badValuesFor(place, inner);
    if (!found) {
      for (const each of inner) {
        const levels = each.value === undefined ? unsetLevels + 1 : 0;
        const mayAdd = each.value !== undefined || (levels <= MOST_UNSET_LEVELS && canAddAlone(each, place));
        if (mayAdd) yield* search(each, levels);
      }
    } else if (found.values.every(([path]) => isUpdatable(path))) {
      const {values, ...rest} = found;
      const spec = values.reduce(
        (from, [path, value]) =>
          from.with({of: target, path, values: [valueAt(object, path), value], guessed: true}, value),
        base,
      );
      yield {...rest, spec, unsetLevels, depth: place.path.length};
    }
  }

  return [...search({path: [], schema: root, value: object as unknown as Json}, 0)]
    .sort((a, b) => a.unsetLevels - b.unsetLevels || a.depth - b.depth)
    .map(({unsetLevels, depth, ...each}) => each);
}

/** Its fields, from the sample and the schema, or its first item. No item is made up. */
function placesIn({path, schema, value}: Place, resolve: KindSchema['resolve']): Place[] {
  if (Array.isArray(value))
    return value.slice(0, 1).map((item) => ({path: [...path, 0], schema: resolve(schema.items ?? {}), value: item}));
  const {properties = {}, additionalProperties: other} = schema;
  return Object.keys({...(isMap(value) && value), ...properties})
    .filter((key) => (path.length > 0 || !NOT_SPEC.includes(key)) && !NOT_FOR_CONTAINERS.test(key))
    .map((key) => ({
      path: [...path, key],
      schema: resolve(properties[key] ?? (typeof other === 'object' ? other : {})),
      value: valueAt(value, [key]) ?? undefined,
    }));
}

/** Whether the object around a field would be valid with nothing else added to it. */
function canAddAlone({path}: Place, {schema: {required = [], properties = {}}, value}: Place): boolean {
  return value !== undefined || required.every((key) => key === path.at(-1) || properties[key]?.default !== undefined);
}

function badValuesFor(place: Place, inner: Place[]): Found | undefined {
  const {path, schema, value} = place;
  const key = String(path.at(-1));
  const field = (name: string): Place | undefined => inner.find((each) => each.path.at(-1) === name);
  if (/image(?:name|repository|repo|tag)?$/i.test(key))
    return isText(place) ? badImage(place) : badImagePart(place, field);
  if (/nodeSelector$/i.test(key) && !schema.properties && (isMap(value) || schema.type === 'object'))
    return {by: 'selector', values: [[[...path, NO_SUCH_NODE], 'true']]};
  const required = field('requiredDuringSchedulingIgnoredDuringExecution');
  if (/nodeAffinity$/i.test(key) && required) {
    const nodeSelectorTerms = [{matchExpressions: [{key: NO_SUCH_NODE, operator: 'Exists'}]}];
    return {by: 'selector', values: [[required.path, {nodeSelectorTerms}]]};
  }
  if (!/resources$|resourceRequirements$/i.test(key)) return undefined;
  // A request may not exceed its limit, which the controller may have a default for.
  const amounts = ['limits', 'requests'].flatMap((name) => field(name) ?? []);
  const values = amounts.map((each): [Path, Json] => [[...each.path, 'cpu'], TOO_MANY_CPUS]);
  return values.length > 0 ? {by: 'request', values} : undefined;
}

function isText({schema, value}: Place): boolean {
  return !schema.enum && (value === undefined ? schema.type === 'string' : typeof value === 'string');
}

function badImagePart(image: Place, field: (name: string) => Place | undefined): Found | undefined {
  const parts = IMAGE_PARTS.flatMap((name) => field(name) ?? []).filter(isText);
  const part = parts.find((each) => each.value !== undefined) ?? parts.find((each) => canAddAlone(each, image));
  return part && badImage(part);
}

/** An image keeps its tag, which a controller may read as a version. */
function badImage({path, schema, value = schema.default}: Place): Found {
  const isTag = /(?:tag|version)$/i.test(String(path.at(-1)));
  if (typeof value !== 'string' || value === '')
    return {by: 'image', values: [[path, isTag ? NO_SUCH_IMAGE : UNPULLABLE]]};
  const bad = isTag ? `${value}-${NO_SUCH_IMAGE}` : value.replace(/(?::[^:/@]*)?(?:@.*)?$/, `-${NO_SUCH_IMAGE}$&`);
  return {by: 'image', replaces: value, values: [[path, bad]]};
}
