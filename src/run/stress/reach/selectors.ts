import {isMap, type Json, type JsonMap, type KubeObject} from '../../../model/object.js';
import {valueAt, type Path} from '../../../model/path.js';
import {mapOf, textOf} from '../../../kube/body-facts.js';
import {parseLabelSelector, type LabelMatcher} from '../../../sources/label-selector.js';
import {isCustom} from '../subject/definitions.js';
import {fieldsOf} from './fields.js';

/** Stands for a kind where a custom resource doesn't show which one it means. */
export const ANY_KIND = '*';

export interface Selector {
  path: Path;
  /** The kind that it selects. */
  kind: string;
  matches: LabelMatcher;
  /** The `key=value` labels that it requires. */
  sought: string[];
}

export interface Labels {
  path: Path;
  /** The kind of the objects that will carry them. */
  kind: string;
  labels: Record<string, string>;
}

const SELECTS_PODS =
  /^(?:Service|PodDisruptionBudget|Deployment|ReplicaSet|ReplicationController|StatefulSet|DaemonSet|Job)$/;
const SELECTS_NAMESPACES = /to-matching$|namespaces?-?selector$/i;
/** These choose where a Pod runs, or whom it may talk to, and change nothing that they select. */
const ONLY_READS = /^(?:nodeAffinity|affinity|pod(?:Anti)?Affinity|topologySpreadConstraints|ingress|egress)$/;

/** The selectors by which the object acts on others. */
export function selectorsIn(object: KubeObject): Selector[] {
  const annotated = Object.entries(object.metadata.annotations ?? {}).flatMap(([key, value]) =>
    SELECTS_NAMESPACES.test(key) ? fromText(['metadata', 'annotations', key], 'Namespace', String(value)) : [],
  );
  return [...(isCustom(object) ? customSelectors(object) : builtInSelectors(object)), ...annotated];
}

function builtInSelectors(object: KubeObject): Selector[] {
  const {kind} = object;
  const path = ['spec', kind === 'NetworkPolicy' ? 'podSelector' : 'selector'];
  const value = valueAt(object, path);
  if (kind === 'NetworkPolicy') return [selectorOf(path, 'Pod', mapOf(value))];
  // A Service with an empty selector selects nothing.
  if (!isMap(value) || (kind === 'Service' && Object.keys(value).length === 0)) return [];
  if (kind === 'PersistentVolumeClaim') return [selectorOf(path, 'PersistentVolume', value)];
  return SELECTS_PODS.test(kind) ? [selectorOf(path, 'Pod', value)] : [];
}

/** The labels that the object carries, and those that it gives to what is made from it. */
export function labelsIn(object: KubeObject): Labels[] {
  if (!isCustom(object)) {
    const paths = podLabelsPath(object);
    const own = {path: ['metadata', 'labels'], kind: object.kind, labels: object.metadata.labels ?? {}};
    if (paths === undefined || object.kind === 'Pod') return [own];
    return [own, {path: paths, kind: 'Pod', labels: textsOf(valueAt(object, paths))}];
  }
  return [...fieldsOf(object)].flatMap(({path, key, value}) =>
    /labels$/i.test(key) && key !== 'matchLabels' && isMap(value) ? {path, kind: ANY_KIND, labels: textsOf(value)} : [],
  );
}

/** Where an object of a built-in kind has the labels of its Pods, if it has Pods. */
export function podLabelsPath(object: KubeObject): Path | undefined {
  if (isCustom(object)) return undefined;
  const templates = [[], ['spec', 'template'], ['spec', 'jobTemplate', 'spec', 'template']];
  const template = templates.find((path) => Array.isArray(valueAt(object, [...path, 'spec', 'containers'])));
  return template && [...template, 'metadata', 'labels'];
}

export function selects(selector: Selector, {kind, labels}: Labels): boolean {
  // A Deployment adopts the ReplicaSets that its selector matches.
  const isOfKind = [kind, selector.kind].includes(ANY_KIND) || selector.kind === kind.replace(/^ReplicaSet$/, 'Pod');
  return isOfKind && selector.matches(labels);
}

function customSelectors(object: KubeObject): Selector[] {
  return [...fieldsOf(object)].flatMap(({path, key, value, inPodSpec}) => {
    const hasTerms = isMap(value) && ('matchLabels' in value || 'matchExpressions' in value);
    if (!hasTerms && (!/selectors?$|^applabels?$/i.test(key) || /field/i.test(key))) return [];
    if (inPodSpec || path.some((each) => ONLY_READS.test(String(each)))) return [];
    const kind =
      ['Namespace', 'Node', 'Pod'].find((word) => key.toLowerCase().includes(word.toLowerCase())) ?? ANY_KIND;
    // In a namespaced object, a node selector only places the Pods that the controller will create.
    if (kind === 'Node' && object.metadata.namespace !== undefined) return [];
    if (isMap(value) && value.any === true) return selectorOf(path, kind, {});
    if (typeof value === 'string') return fromText(path, kind, value);
    const isPlain = isMap(value) && Object.values(value).every((each) => typeof each === 'string');
    return hasTerms || isPlain ? selectorOf(path, kind, value) : [];
  });
}

function fromText(path: Path, kind: string, text: string): Selector[] {
  try {
    return text.includes('=') ? [{path, kind, matches: parseLabelSelector(text), sought: []}] : [];
  } catch {
    return [];
  }
}

function selectorOf(path: Path, kind: string, given: JsonMap): Selector {
  const hasTerms = 'matchLabels' in given || 'matchExpressions' in given;
  const expressions = Array.isArray(given.matchExpressions) ? given.matchExpressions.map(mapOf) : [];
  const terms = [
    ...Object.entries(textsOf(hasTerms ? given.matchLabels : given)).map(([key, value]) => ({
      key,
      operator: 'In',
      values: [value],
    })),
    ...expressions.map(({key, operator, values}) => ({
      key: textOf(key) ?? '',
      operator: textOf(operator) ?? '',
      values: Array.isArray(values) ? values.flatMap((each) => textOf(each) ?? []) : [],
    })),
  ];
  const matches: LabelMatcher = (labels = {}) =>
    terms.every(({key, operator, values}) => {
      const value = Object.hasOwn(labels, key) ? labels[key] : undefined;
      if (operator === 'Exists' || operator === 'DoesNotExist')
        return (value !== undefined) === (operator === 'Exists');
      return (value !== undefined && values.includes(value)) === (operator === 'In');
    });
  const sought = terms.flatMap(({key, operator, values}) =>
    operator === 'In' ? values.map((value) => `${key}=${value}`) : [],
  );
  return {path, kind, matches, sought};
}

function textsOf(value: Json | undefined): Record<string, string> {
  const entries = Object.entries(mapOf(value));
  return Object.fromEntries(entries.filter((entry): entry is [string, string] => typeof entry[1] === 'string'));
}
