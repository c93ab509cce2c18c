import type {JsonMap} from '../../../model/object.js';
import {formatPath, valueAt, type Path} from '../../../model/path.js';
import {isCustom} from '../subject/definitions.js';
import type {Change} from './change.js';
import {FieldSearch, NOT_SPEC, type DeriveRequest, type LeftOut} from './field-search.js';
import {annotatedInputs, extraKeyOf, holdsData, inputFields} from './input-fields.js';
import {EXTRA_KEY} from './lists.js';
import {byRank, Rank} from './rank.js';
import type {Field} from './vary.js';

/** Each costs two fresh objects, and trials in most scenarios. */
const MAIN_FIELDS = 8;
/** The first few fields get three values rather than two, which lets a burst go both up and down. */
const FIELDS_WITH_THREE_VALUES = 2;

/** What is tried of every field, many fields at a time. */
export interface AllFields {
  changes: Change[];
  /** The fields of the schema. A map, a list of scalars and an embedded Kubernetes type each count as one. */
  names: string[];
}

export interface Derived {
  /** The main fields, which every scenario varies. */
  fields: Field[];
  leftOut: LeftOut[];
  all?: AllFields;
}

/** Values to move between, from the schema and the sample. Those that don't work are dropped later. */
export function derive(request: DeriveRequest): Derived {
  const {subject, schema, sandboxed} = request;
  const {target} = subject;
  const search = new FieldSearch(request);
  // A ConfigMap or Secret whose annotation names another is there to be filled from it.
  const [source] = holdsData(target) ? annotatedInputs(subject) : [];
  if (source) search.leaveOut(['data'], `the controller is expected to fill it from ${source.object.metadata.name}`);
  else {
    const content = Object.entries(target.object).filter(([key]) => !NOT_SPEC.has(key));
    search.visitObject([], schema.root, Object.fromEntries(content) as JsonMap);
  }
  if (isCustom(target.type)) {
    const label = ['metadata', 'labels', EXTRA_KEY];
    search.addCandidate(Rank.Shape, label, [undefined, 'a']);
    search.changes.add(label, 'extra-label', {needs: []});
  }
  const gained =
    source && valueAt(source.object, ['data', EXTRA_KEY]) === undefined ? [extraKeyOf(source, EXTRA_KEY)] : [];
  const ofInputs = [...inputFields(subject, sandboxed), ...gained].map((field) => ({
    rank: Rank.Input,
    depth: 0,
    field,
  }));

  const own = search.candidates.sort(byRank).slice(0, MAIN_FIELDS - ofInputs.length);
  const fields = [...own, ...ofInputs].sort(byRank).map(({field}, index) => ({
    ...field,
    values: field.values.slice(0, index < FIELDS_WITH_THREE_VALUES ? 3 : 2),
  }));
  const changes = search.changes.all;
  return {
    fields,
    leftOut: groupLeftOut(search.leftOut, [...fields, ...changes.map(({field}) => field)]),
    all: {changes, names: [...search.ownFields]},
  };
}

/**
 * Merges the fields that are left out for the same reason, within a top-level part of the spec in which nothing is
 * tried.
 */
function groupLeftOut(leftOut: LeftOut[], tried: Field[]): LeftOut[] {
  const partOf = (path: Path): string => formatPath(path.slice(0, 2));
  const used = new Set(tried.map(({path}) => partOf(path)));
  const groups = new Map<string, LeftOut>();
  for (const each of leftOut) {
    const key = `${used.has(partOf(each.path)) ? formatPath(each.path) : partOf(each.path)} ${each.reason}`;
    groups.set(key, groups.has(key) ? {...each, path: each.path.slice(0, 2)} : each);
  }
  return [...groups.values()];
}
