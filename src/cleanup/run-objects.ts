import {uidOf} from '../model/object.js';
import {NAMESPACES} from '../kube/core.js';
import type {Item} from './inventory.js';
import {createdAt, creatorOf, deployerOf, scratchNamespaceOf, tokenOf, trialIn} from './run-labels.js';

/** The objects that one run has in the cluster. */
export interface RunObjects {
  /** Its scratch namespaces. */
  namespaces: Item[];
  /** Its copies of targets and inputs. */
  copies: Item[];
  /** The objects that controllers created for those. */
  output: Item[];
  /** CRDs and other cluster-scoped objects from its manifests. */
  installed: Item[];
  /** Objects outside the run that a controller has given an ownerReference to one of the run's. */
  adopted: Item[];
}

/** The run's label is not enough to select an object, since controllers copy labels. */
export function objectsOfRun(run: string, items: Item[]): RunObjects {
  const created = items.filter(({object}) => creatorOf(object) === run);
  const hasToken = ({object: {metadata}}: Item): boolean => trialIn(metadata.name, run) !== undefined;
  const isScratch = (name = ''): boolean => name === scratchNamespaceOf(tokenOf(run, trialIn(name, run) ?? 0));
  const namespaces = created.filter(
    ({type, object}) => type.resource === NAMESPACES.resource && isScratch(object.metadata.name),
  );
  const scratch = new Set<string | undefined>(namespaces.map(({object}) => object.metadata.name));
  const inScratch = ({object}: Item): boolean => scratch.has(object.metadata.namespace);
  const rest = created.filter((item) => !namespaces.includes(item));
  const copies = rest.filter((item) => isScratch(item.object.metadata.namespace) || hasToken(item));
  const installed = rest.filter((item) => !item.type.namespaced && !copies.includes(item));

  const taken = new Set([...namespaces, ...copies, ...installed]);
  const others = items.filter((item) => !taken.has(item));
  const named = others.filter((item) => inScratch(item) || (hasToken(item) && isByController(item)));
  const roots = [...namespaces, ...copies, ...named];
  // An installed object may have to stay, so its children are left to the garbage collector.
  const [{children}, {adopted}] = [dependentsOf(roots, others), dependentsOf([...roots, ...installed], others)];
  return {namespaces, copies, output: [...named, ...children], installed, adopted};
}

/** An object with nothing but a name has no field managers, so there is no evidence that a controller created it. */
function isByController({object}: Item): boolean {
  return (object.metadata.managedFields ?? []).length > 0 && deployerOf(object) === undefined;
}

/**
 * The objects that the garbage collector would delete with `roots`. One that is older than its owner, or that a user
 * deployed, counts as adopted.
 */
function dependentsOf(roots: Item[], items: Item[]): {children: Item[]; adopted: Item[]} {
  const owners = new Map(roots.map(({object}) => [uidOf(object), createdAt(object)]));
  const [children, adopted] = [[] as Item[], [] as Item[]];
  const waiting = new Set(
    items.filter(({object}) => object.metadata.ownerReferences?.length && !owners.has(uidOf(object))),
  );
  for (let before = Infinity; waiting.size < before;) {
    before = waiting.size;
    for (const item of waiting) {
      const {object} = item;
      const ownerCreationTimes = (object.metadata.ownerReferences ?? []).map(({uid}) => owners.get(uid));
      const known = ownerCreationTimes.filter((at) => at !== undefined);
      const isChild = createdAt(object) >= Math.min(...known) && !deployerOf(object);
      // A child with another owner is kept. An adopted object is always listed, since its other owner may belong to
      // another run and be deleted too.
      if (known.length === 0 || (isChild && known.length < ownerCreationTimes.length)) continue;
      waiting.delete(item);
      (isChild ? children : adopted).push(item);
      if (isChild) owners.set(uidOf(object), createdAt(object));
    }
  }
  return {children, adopted};
}
