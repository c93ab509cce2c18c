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
  const roots = [...namespaces, ...copies, ...named];
  // What is installed may stay, so its children are left to the garbage collector.
  const [{children}, {adopted}] = [dependentsOf(roots, others), dependentsOf([...roots, ...installed], others)];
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
      const known = births.filter((at) => at !== undefined);
      const isChild = createdAt(object) >= Math.min(...known) && !deployerOf(object);
      // A child with another owner stays. An adopted object's other owner may be another run's, and go too.
      if (known.length === 0 || (isChild && known.length < births.length)) continue;
      waiting.delete(item);
      (isChild ? children : adopted).push(item);
      if (isChild) owners.set(uidOf(object), createdAt(object));
    }
  }
  return {children, adopted};
}
