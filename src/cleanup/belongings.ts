import {uidOf} from '../history/object.js';
import {NAMESPACES} from '../kube/core.js';
import type {Item} from './inventory.js';
import {createdAt, creatorOf, deployerOf, scratchNamespaceOf, tokenOf, trialIn} from './marks.js';

/** What one run has in the cluster. */
export interface Belongings {
  /** Its scratch namespaces. */
  namespaces: Item[];
  /** Its copies of targets and inputs. */
  copies: Item[];
  /** What controllers made of those. */
  output: Item[];
  /** CRDs and other cluster-scoped objects from its manifests. */
  installed: Item[];
  /** Not the run's, though a controller has given them one of its objects as an owner. */
  adopted: Item[];
}

/** The run's label alone makes nothing the run's. */
export function belongingsOf(run: string, items: Item[]): Belongings {
  const created = items.filter(({object}) => creatorOf(object) === run);
  const bearsToken = ({object: {metadata}}: Item): boolean => trialIn(metadata.name, run) !== undefined;
  const isScratch = (name = ''): boolean => name === scratchNamespaceOf(tokenOf(run, trialIn(name, run) ?? 0));
  const namespaces = created.filter(
    ({type, object}) => type.resource === NAMESPACES.resource && isScratch(object.metadata.name),
  );
  const scratch = new Set<string | undefined>(namespaces.map(({object}) => object.metadata.name));
  const inScratch = ({object}: Item): boolean => scratch.has(object.metadata.namespace);
  const rest = created.filter((item) => !namespaces.includes(item));
  const copies = rest.filter((item) => isScratch(item.object.metadata.namespace) || bearsToken(item));
  const installed = rest.filter((item) => !item.type.namespaced && !copies.includes(item));

  const taken = new Set([...namespaces, ...copies, ...installed]);
  const others = items.filter((item) => !taken.has(item));
  const named = others.filter((item) => inScratch(item) || (bearsToken(item) && isByController(item)));
  const {children, adopted} = dependentsOf([...namespaces, ...copies, ...named], others);
  return {namespaces, copies, output: [...named, ...children], installed, adopted};
}

/** An object with nothing but a name has no field managers, and so could be anybody's. */
function isByController({object}: Item): boolean {
  return (object.metadata.managedFields ?? []).length > 0 && deployerOf(object) === undefined;
}

/** What the garbage collector would take with these. One that is older than its owner, or was deployed, is no child. */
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
      const births = (object.metadata.ownerReferences ?? []).map(({uid}) => owners.get(uid));
      if (!births.every((at) => at !== undefined)) continue;
      waiting.delete(item);
      const isChild = createdAt(object) >= Math.min(...births) && !deployerOf(object);
      (isChild ? children : adopted).push(item);
      if (isChild) owners.set(uidOf(object), createdAt(object));
    }
  }
  return {children, adopted};
}
