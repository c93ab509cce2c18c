import {withRunLabels, scratchNamespaceOf, tokenOf} from '../../../cleanup/run-labels.js';
import {isMap, type Json, type KubeObject} from '../../../model/object.js';
import {valueAt, withValue} from '../../../model/path.js';
import {KEY_PREFIX} from '../../../model/tool.js';
import {mapOf} from '../../../kube/body-facts.js';
import {podLabelsPath, selectorsIn} from './selectors.js';
import {intoNamespace} from '../subject/namespaces.js';
import type {Manifest, Subject} from '../subject/subject.js';

/**
 * How copies are kept apart. `scratch`: each in a namespace of its own. `renamed`: side by side, under names of their
 * own.
 */
export type Layout = 'scratch' | 'renamed';

const MAX_NAME = 40;
const NAMES_AN_OBJECT = /name$|ref$|secret|configmap/i;
const SELECTS = new Set(['selector', 'matchLabels']);
const HOLDS_LABELS = /labels$|(?<!node)selector$/i;
/** On a trial's Pods, for the policies and budgets that would otherwise select any Pod. */
const TRIAL_LABEL = `${KEY_PREFIX}trial`;

/** Where one trial's copies go, and what they are called there. */
export class CopyNaming {
  /** Unique to the trial, and of one length throughout a run. An object with it in its name or labels is the trial's. */
  readonly token: string;
  readonly namespace: string;
  readonly aliases: Record<string, string>;
  /** The target keeps its name, and no namespace sets it apart, so only one copy can exist at a time. */
  readonly isSole: boolean;
  readonly #names: Set<string>;
  readonly #selected: Set<string>;

  constructor(
    readonly run: string,
    number: number,
    readonly layout: Layout,
    private readonly home: string,
    private readonly subject: Subject,
  ) {
    const {target, inputs, separation} = subject;
    this.token = tokenOf(run, number);
    this.namespace = layout === 'scratch' ? scratchNamespaceOf(this.token) : home;
    this.aliases = layout === 'scratch' ? {[this.namespace]: '<namespace>'} : {[`-${this.token}`]: ''};
    const objects = layout === 'renamed' ? [target, ...inputs].map(({object}) => object) : [];
    this.isSole = layout === 'renamed' && subject.isSingleton === true;
    const renamed = objects.filter((object) => !this.isSole || object !== target.object);
    this.#names = new Set([...renamed.map(({metadata}) => metadata.name), ...(separation?.names ?? [])]);
    this.#selected = new Set([...selectedLabels(objects), ...(separation?.labels ?? [])]);
  }

  nameOf(manifest: Manifest): string {
    const {name} = manifest.object.metadata;
    return this.isSole && manifest === this.subject.target ? name : this.#renamed(name);
  }

  /** The object as this trial submits it. What referred to the originals refers to the copies. */
  place(manifest: Manifest, object: KubeObject): KubeObject {
    const moved = this.#rewrite(
      intoNamespace(object as unknown as Json, this.subject, this.home, this.namespace),
      '',
      '',
    );
    const {metadata, ...rest} = this.#narrowed(manifest, moved as unknown as KubeObject);
    return {
      ...rest,
      metadata: {
        ...withRunLabels(metadata, this.run),
        // An input may have the target's name, and is renamed all the same.
        ...(this.isSole && {name: this.nameOf(manifest)}),
        namespace: manifest.type.namespaced ? this.namespace : undefined,
      },
    };
  }

  #narrowed(manifest: Manifest, object: KubeObject): KubeObject {
    const narrowed = this.subject.separation?.narrowed;
    if (!narrowed?.size) return object;
    const [selector] = narrowed.has(manifest) ? selectorsIn(object) : [];
    const path = selector ? [...selector.path, 'matchLabels'] : podLabelsPath(object);
    if (!path) return object;
    return withValue(object, path, {...mapOf(valueAt(object, path)), [TRIAL_LABEL]: `copy-${this.token}`});
  }

  #labelValue(key: Json | undefined, value: Json): Json {
    const isSelected = typeof key === 'string' && typeof value === 'string' && this.#selected.has(`${key}=${value}`);
    return isSelected ? `${value.slice(0, MAX_NAME)}-${this.token}` : value;
  }

  #renamed(name: string): string {
    return this.#names.has(name) ? `${name.slice(0, MAX_NAME).replace(/[-.]+$/, '')}-${this.token}` : name;
  }

  #rewrite(value: Json, key: string, parent: string): Json {
    if (Array.isArray(value)) return value.map((item) => this.#rewrite(item, key, parent));
    if (isMap(value)) {
      if (key === 'matchExpressions' && Array.isArray(value.values))
        return {...value, values: value.values.map((each) => this.#labelValue(value.key, each))};
      // A container's, a port's or a variable's name refers to nothing, though it is often the object's too.
      const own = ['containers', 'initContainers', 'ports', 'env'].includes(key);
      const entries = Object.entries(value).map(([inner, item = null]): [string, Json] => [
        inner,
        own && inner === 'name' ? item : this.#rewrite(item, inner, key),
      ]);
      return Object.fromEntries(entries);
    }
    if (typeof value !== 'string') return value;
    const label = HOLDS_LABELS.test(parent) ? this.#labelValue(key, value) : value;
    if (label !== value || parent === 'labels' || SELECTS.has(parent)) return label;
    const [, namespace, name = ''] = /^([^/]+)\/([^/]+)$/.exec(value) ?? [];
    if (namespace === this.namespace && !/image|repository|^apiVersion$/i.test(key))
      return `${namespace}/${this.#renamed(name)}`;
    // An input is there to be referred to, under whatever key. The target's name is often a mere word as well.
    const {target, inputs} = this.subject;
    const isGiven = inputs.some(({object, isImplied}) => !isImplied && object.metadata.name === value);
    const isInput = isGiven && value !== target.object.metadata.name && !/image|^(?:kind|apiVersion|type)$/i.test(key);
    return isInput || NAMES_AN_OBJECT.test(key) ? this.#renamed(value) : value;
  }
}

/** The labels by which these objects select one another. Copies side by side must not share them. */
function selectedLabels(objects: KubeObject[]): Set<string> {
  const [carried, sought] = [new Set<string>(), new Set<string>()];
  const visit = (value: unknown, key: string): void => {
    if (typeof value !== 'object' || value === null) return;
    for (const [inner, item] of Object.entries(value)) {
      if (typeof item !== 'string') visit(item, inner);
      else if (key === 'labels') carried.add(`${inner}=${item}`);
      else if (SELECTS.has(key)) sought.add(`${inner}=${item}`);
    }
  };
  visit(objects, '');
  for (const label of objects.flatMap(selectorsIn).flatMap((selector) => selector.sought)) sought.add(label);
  return new Set([...sought].filter((label) => carried.has(label)));
}
