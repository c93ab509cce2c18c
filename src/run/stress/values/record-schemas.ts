import type {History} from '../../../model/history.js';
import type {FieldFacts} from '../../../model/kind-facts.js';
import type {Cluster, ResourceType} from '../../../kube/cluster.js';
import {isCrd} from '../../../kube/crd.js';
import {isCustom} from '../subject/definitions.js';
import type {Subject} from '../subject/subject.js';
import {schemaOf, type Schema} from './schema.js';

type Kind = Pick<ResourceType, 'apiVersion' | 'kind' | 'resource'>;

const SCALARS = new Set<unknown>(['string', 'integer', 'number', 'boolean']);
const SAYS_ORDER_MATTERS =
  /\b(?:ordered list|order (?:matters|is (?:significant|important))|(?:applied|evaluated|executed|processed|run|tried) (?:sequentially|in (?:the )?order(?! to)))\b/i;

/** The kinds already recorded in each history, which the targets of one run share. */
const recorded = new WeakMap<History, Set<string>>();

/**
 * Puts the schemas of the target and its inputs in the history, and from then on that of each custom kind of child as
 * it first appears. A child is compared only after the quiet period, which leaves time to fetch its schema.
 */
export async function recordSchemas(history: History, cluster: Cluster, subject: Subject): Promise<void> {
  const crds = subject.shared.map(({object}) => object).filter(isCrd);
  const known = recorded.get(history) ?? new Set<string>();
  recorded.set(history, known);
  const record = async (type: Kind): Promise<void> => {
    const {apiVersion, kind} = type;
    if (known.has(`${apiVersion} ${kind}`) || !isCustom(type)) return;
    known.add(`${apiVersion} ${kind}`);
    const {root} = await schemaOf(cluster, type, crds);
    history.append({type: 'schema', apiVersion, kind, fields: factsOf(root)});
  };
  await Promise.all([subject.target, ...subject.inputs].map(({type}) => record(type)));
  history.listen((entry) => {
    if (entry.type !== 'object') return;
    const {apiVersion, kind} = entry.object;
    // The run may end while this is being read. A kind with no schema is compared as a built-in one is.
    record({apiVersion, kind, resource: entry.resource}).catch(() => {});
  });
}

export function factsOf(schema: Schema, path: string[] = []): FieldFacts[] {
  const {properties = {}, additionalProperties: values, items, default: value} = schema;
  const facts: Omit<FieldFacts, 'path'> = {
    ...(items && listFacts(schema)),
    ...(value !== undefined && typeof value !== 'object' && {default: value}),
    ...(values && {map: true}),
    ...(path.length === 2 && path[0] === 'status' && SCALARS.has(schema.type) && {scalar: true}),
  };
  const each = items ?? (typeof values === 'object' ? values : undefined);
  return [
    ...(Object.keys(facts).length > 0 ? [{path, ...facts}] : []),
    ...Object.entries(properties).flatMap(([key, inner]) => factsOf(inner, [...path, key])),
    ...(each ? factsOf(each, [...path, '*']) : []),
  ];
}

/** `atomic` says only that the list is replaced whole: tolerations are atomic, and their order means nothing. */
function listFacts(schema: Schema): Pick<FieldFacts, 'list' | 'keys'> {
  const list = schema['x-kubernetes-list-type'];
  if (list === 'map') return {list, keys: schema['x-kubernetes-list-map-keys']};
  if (list === 'set') return {list};
  return SAYS_ORDER_MATTERS.test((schema.description ?? '').replace(/\s+/g, ' ')) ? {list: 'ordered'} : {};
}
