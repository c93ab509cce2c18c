import {parseYaml, YamlLimitError} from '../../../files/bounded-yaml.js';
import {isDeeperThan} from '../../../model/nesting.js';
import type {Json} from '../../../model/object.js';
import {formatPath, readPath, valueAt, withValue, type Path} from '../../../model/path.js';
import type {Discovery} from '../../../kube/discovery.js';
import {rememberSecret} from '../../../model/redact.js';
import {LIMITS} from '../../../model/limits.js';
import {UserError} from '../../../model/user-error.js';
import {argumentFor, type Manifest, type Subject} from '../subject/subject.js';

/** A field to move, and the values to move it between. Undefined removes it. */
export interface Field {
  of: Manifest;
  path: Path;
  values: Array<Json | undefined>;
  /** The tool chose the values after the first. */
  guessed?: boolean;
  /** They probably name other objects. */
  refers?: boolean;
  /** What the schema gives it when it is absent. */
  default?: Json;
}

const FORM = 'Write [TYPE/NAME:]PATH=V1,V2, as in: --vary spec.replicas=1,3';
const TOO_DEEP = `the object would be nested more than ${LIMITS.nesting} levels deep. Vary something less deep.`;
const OWNER = /^([\w.-]+\/[^:=[\]]+):/;

export function parseVary(text: string, {target, inputs}: Subject, discovery: Pick<Discovery, 'resolve'>): Field {
  const {owner, rest: unowned} = splitOwner(text);
  const [type, name] = owner?.split(/\/(.*)/) ?? [];
  const {path, rest} = readPath(unowned);
  // The values stay out of messages: they may be a Secret's.
  const named = rest.startsWith('=') ? text.slice(0, -rest.length) : text.replace(/[^\w./[\]-].*/s, '…');
  const refuse = (why: string): UserError => new UserError(`--vary ${named}: ${why}`);
  if (path.length === 0 || !rest.startsWith('=') || path.includes('*'))
    throw refuse(`this is not a path and values. ${FORM}`);

  if (path.length > LIMITS.nesting) throw refuse(TOO_DEEP);

  const candidates = [target, ...inputs];
  const resource = type && discovery.resolve(type).resource;
  const of = candidates.find(
    (each) => !resource || (each.type.resource === resource && each.object.metadata.name === name),
  );
  if (!of) throw refuse(`there is no such object to vary. There are: ${candidates.map(argumentFor).join(', ')}`);
  const problem = placeProblem(of, path);
  if (problem !== undefined) throw refuse(problem);

  const listed = parseValues(rest.slice(1));
  if (!listed)
    throw refuse(`the values are not YAML. Separate them with commas, and quote any that holds one. ${FORM}`);
  if (listed.some((value) => isDeeperThan(LIMITS.nesting - path.length, value))) throw refuse(TOO_DEEP);
  const values = listed.map((value) => asExpected(value, of, path));
  // One value alone moves from and to the manifest's own.
  const all = values.length === 1 ? [valueAt(of.object, path), ...values] : values;
  const distinct = [...new Map(all.map((value) => [JSON.stringify(value), value])).values()];
  if (distinct.length < 2) throw refuse('there is nothing to move between. Give two different values.');
  for (const value of distinct) rememberSecret(withValue(of.object, path, value));
  return {of, path, values: distinct};
}

/** Takes `TYPE/NAME:` off the front of a field's name. */
export function splitOwner(text: string): {owner?: string; rest: string} {
  const [prefix = '', owner] = OWNER.exec(text) ?? [];
  return {owner, rest: text.slice(prefix.length)};
}

/** Why a user can't put a value at this path. */
export function placeProblem(of: Manifest, path: Path): string | undefined {
  const [top, second] = path;
  const isMetadata = top === 'metadata' && second !== 'labels' && second !== 'annotations';
  if (isMetadata || top === 'status' || top === 'kind' || top === 'apiVersion') {
    return 'this is not for a user to change. Vary a spec, data, a label or an annotation.';
  }
  for (const [depth, index] of path.entries()) {
    const list = valueAt(of.object, path.slice(0, depth));
    const length = Array.isArray(list) ? list.length : 0;
    if (typeof index === 'number' && index > length) {
      return `${formatPath(path.slice(0, depth))} has ${length} items, so there can be no [${index}]. Indexes start at 0.`;
    }
  }
  return undefined;
}

/** Undefined if the text is not YAML. */
export function parseValues(text: string): Array<Json | undefined> | undefined {
  try {
    const values = parseYaml(`[${text}]`, 'A value of --vary', {uniqueKeys: true}) as Json[];
    return Array.isArray(values) && values.length > 0 ? values.map((value) => value ?? undefined) : undefined;
  } catch (error) {
    if (error instanceof YamlLimitError) throw error;
    return undefined;
  }
}

/** null removes the field. Labels, annotations and data hold only text, so there `1,2` means `"1","2"`. */
export function asExpected(value: Json | undefined, {object}: Manifest, path: Path): Json | undefined {
  if (value === null) return undefined;
  const inTextMap = ['labels', 'annotations'].includes(path.at(-2) as string);
  const inData = object.apiVersion === 'v1' && path.length === 2 && ['data', 'stringData'].includes(path[0] as string);
  return (inTextMap || inData) && (typeof value === 'number' || typeof value === 'boolean') ? String(value) : value;
}
