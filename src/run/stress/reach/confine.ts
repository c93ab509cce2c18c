import {nameOf, type KubeObject} from '../../../model/object.js';
import {UserError} from '../../../model/user-error.js';
import type {Layout} from './copy-naming.js';
import type {Subject} from '../subject/subject.js';
import {specWith} from '../values/change.js';
import type {AllFields} from '../values/derive.js';
import type {Spec} from '../values/spec.js';
import {explainReach} from './explain-reach.js';
import {reachOf} from './reach.js';
import {reachesOf, separationFor, type Reached, type Surroundings} from './separate.js';

const MAX_SHOWN = 10;

/** The specs that a run will try on one subject. */
interface SpecsToTry {
  subject: Subject;
  layout: Layout;
  base: Spec;
  variants: Spec[];
  removals: Spec[];
  allFields?: AllFields;
  leftOut: Array<{field: string; reason: string}>;
}

/**
 * Keeps the copies from affecting the user's objects. A generated value that would affect one is left out. Throws if a
 * manifest, or a value that the user gave, would.
 */
export function confine<Outline extends SpecsToTry>(outlines: Outline[], surroundings: Surroundings): Outline[] {
  const problems = new Set<string>();
  const confined = outlines.map((outline) => {
    const {subject, base, layout, allFields} = outline;
    const changed = new Map(allFields?.changes.map((change) => [change, specWith(base, [change], [change])]));
    const specs = [base, ...outline.variants, ...outline.removals, ...changed.values()];
    if (layout === 'renamed') subject.separation = separationFor(subject, specs, surroundings);
    const reaches = new Map(specs.map((spec) => [spec, reachesOf(spec, layout, surroundings)]));
    const given = specs.filter(({isGuess}) => !isGuess).flatMap((spec) => reaches.get(spec) ?? []);
    for (const reach of [...given, ...sharedReaches(subject, surroundings)]) problems.add(explainReach(reach, subject));
    const isSafe = (spec: Spec): boolean => reaches.get(spec)?.length === 0;
    const leftOut = specs.flatMap((spec) => {
      const [reach] = reaches.get(spec) ?? [];
      return reach ? {field: spec.toString(), reason: `with it, ${nameOf(reach.manifest.object)} ${reach.text}`} : [];
    });
    const [variants, removals] = [outline.variants.filter(isSafe), outline.removals.filter(isSafe)];
    const changes = [...changed].flatMap(([change, spec]) => (isSafe(spec) ? change : []));
    return {
      ...outline,
      variants,
      removals,
      allFields: allFields && {...allFields, changes},
      leftOut: [...outline.leftOut, ...leftOut],
    };
  });
  if (problems.size === 0) return confined;
  const more = problems.size > MAX_SHOWN ? [`and ${problems.size - MAX_SHOWN} more`] : [];
  const lines = [...[...problems].slice(0, MAX_SHOWN), ...more].map((line) => `  ${line}`);
  throw new UserError(
    [
      'Nothing was created, because the run would affect objects that it does not own:',
      ...lines,
      'With --sandbox, the run does not change your cluster.',
    ].join('\n'),
  );
}

/** What the shared objects would affect. Those that already exist are not created, and so don't count. */
function sharedReaches({shared}: Subject, {run, home, user, allowed}: Surroundings): Reached[] {
  const exists = (object: KubeObject): boolean =>
    user.seenFrom(object).some(({kind, metadata}) => kind === object.kind && metadata.name === object.metadata.name);
  return shared
    .filter(({object}) => object.kind !== 'CustomResourceDefinition' && !exists(object))
    .flatMap((manifest) => {
      const object = {...manifest.object, metadata: {...manifest.object.metadata, namespace: undefined}};
      const reaches = reachOf(object, {namespace: home, token: run}, user);
      return reaches.filter((reach) => !allowed.covers(object, reach)).map((reach) => ({...reach, manifest}));
    });
}
