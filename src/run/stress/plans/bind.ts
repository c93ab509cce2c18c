import {isDeepStrictEqual} from 'node:util';
import {LIMITS} from '../../../model/limits.js';
import {isDeeperThan} from '../../../model/nesting.js';
import type {Json, JsonMap} from '../../../model/object.js';
import {isUnder, parsePath, valueAt, withValue, type Path} from '../../../model/path.js';
import {rememberSecret} from '../../../model/redact.js';
import {msOf} from '../faults/duration.js';
import {argumentFor, type Manifest, type Subject} from '../subject/subject.js';
import {findManifest, Spec} from '../values/spec.js';
import {asExpected, placeProblem, splitOwner, type Field} from '../values/vary.js';
import type {CheckedPlan} from './format.js';
import type {GivenPlan} from './read.js';
import {misplacedStep} from './sequence.js';
import * as steps from './step.js';
import {stuckSpecsIn} from './stuck-specs.js';

/** A plan that the user gave, ready to run. */
export interface BoundPlan {
  /** Its file, for messages. */
  name: string;
  scenario: string;
  steps: steps.Step[];
}

const DEFAULT_SCENARIO = 'plan';

/** Resolves the plans' names against one target's manifests. The base is the first plan's. Throws at the first mistake. */
export function bindPlans(given: GivenPlan[], subject: Subject): {base: Spec; variants: Spec[]; plans: BoundPlan[]} {
  const specs = new SpecTable(given, subject);
  const plans = given.map((each): BoundPlan => {
    const bound = each.plan.steps.map((step, index) => bindStep(step, ['steps', index], each, specs));
    const misplaced = misplacedStep(bound);
    if (misplaced) throw each.refuse(['steps', misplaced.index], misplaced.why);
    return {name: each.name, scenario: each.plan.scenario ?? DEFAULT_SCENARIO, steps: bound};
  });
  const stuck = plans.flatMap(({steps}) => stuckSpecsIn(steps));
  return {base: specs.base, variants: specs.variants.filter((spec) => !stuck.includes(spec)), plans};
}

function bindStep(step: CheckedPlan['steps'][0], at: Path, given: GivenPlan, specs: SpecTable): steps.Step {
  const {subject} = specs.base;
  const manifestNamed = (name: string): Manifest => {
    const found = findManifest(subject, name);
    if (found) return found;
    throw given.refuse(
      at,
      `unknown object "${name}". Use ${['target', ...subject.inputs.map(argumentFor)].join(', ')}`,
    );
  };
  if (step.create) return steps.create(specs.of(given, step.create));
  if (step.update) return steps.update(specs.of(given, step.update));
  if (step.burst) return steps.burst(step.burst.map((values) => specs.of(given, values)));
  if (step.annotate) return steps.annotate(manifestNamed(step.annotate));
  if (step.delete) return steps.deleteTarget();
  if (step.pause) return steps.pause(msOf(step.pause));
  if (step.wait) return steps.wait(step.wait);
  if (step.drift) {
    const {child, path, value} = step.drift;
    if (path === undefined && value !== undefined) throw given.refuse(at, 'value needs the path to put it at');
    return steps.drift(child, path === undefined ? undefined : {path: parsePath(path) as Path, value});
  }
  if (!step.inject) return steps.endFaults();
  const fault = step.inject;
  if ('object' in fault) manifestNamed(fault.object);
  return steps.inject(fault);
}

/** Gives equal specs one `Spec`, since fresh objects are made for each. */
class SpecTable {
  readonly base: Spec;
  readonly variants: Spec[] = [];
  /** By each spelling in the plans. */
  readonly #fields = new Map<string, Field>();

  constructor(
    given: GivenPlan[],
    private readonly subject: Subject,
  ) {
    for (const each of given) {
      for (const [at, values] of valuesIn(each.plan)) {
        for (const [name, value] of Object.entries(values)) this.#addField(name, value ?? null, each, [...at, name]);
      }
    }
    this.base = new Spec(subject, this.#valuesOf(given[0]?.plan.values ?? {}));
    for (const [field, value] of this.base.values) field.values.push(value);
  }

  of({plan}: GivenPlan, own: JsonMap): Spec {
    const values = this.#valuesOf({...plan.values, ...own});
    const wanted = new Spec(this.subject, values);
    const known = [this.base, ...this.variants].find((spec) => wanted.fieldsChangedFrom(spec).length === 0);
    if (known) return known;
    const fields = wanted.fieldsChangedFrom(this.base);
    for (const field of fields) field.values.push(values.get(field));
    const spec = new Spec(this.subject, values, fields.length === 1 ? fields[0] : undefined, fields);
    this.variants.push(spec);
    return spec;
  }

  #addField(name: string, value: Json, given: GivenPlan, at: Path): void {
    const {owner = 'target', rest} = splitOwner(name);
    const [of, path] = [findManifest(this.subject, owner), parsePath(rest)];
    const refuse = (why: string): Error => given.refuse(at, `${name}: ${why}`);
    if (!of)
      throw refuse(`unknown object. The inputs are: ${this.subject.inputs.map(argumentFor).join(', ') || 'none'}`);
    if (!path || path.includes('*')) throw refuse('this is not a path. Write it like spec.ports[0].port');
    const problem = placeProblem(of, path);
    if (problem !== undefined) throw refuse(problem);
    if (isDeeperThan(LIMITS.nesting - path.length, value)) throw refuse('this value is nested too deeply');
    rememberSecret(withValue(of.object, path, asExpected(value, of, path)));
    const same = [...this.#fields.values()].find((field) => field.of === of && isDeepStrictEqual(field.path, path));
    const field = same ?? {of, path, values: [], guessed: true};
    field.guessed &&= given.plan.guessed === true;
    this.#fields.set(name, field);
  }

  /** A value for every field of every plan, in an order in which another plan's fields leave this one's as they are. */
  #valuesOf(given: JsonMap): Map<Field, Json | undefined> {
    const own = Object.entries(given)
      .map(([name, value]) => {
        const field = this.#fields.get(name) as Field;
        return [field, asExpected(value, field.of, field.path)] as const;
      })
      .sort(([a], [b]) => a.path.length - b.path.length);
    const alone = new Spec(this.subject, new Map(own));
    const others = [...new Set(this.#fields.values())].filter((field) => !alone.values.has(field));
    const inner = others.filter(({of, path}) => own.some(([field]) => field.of === of && isUnder(path, field.path)));
    return new Map([
      ...others
        .filter((field) => !inner.includes(field))
        .map((field) => [field, valueAt(field.of.object, field.path)] as const),
      ...own,
      ...inner.map((field) => [field, valueAt(alone.objectOf(field.of), field.path)] as const),
    ]);
  }
}

/** Every map of values in a plan, with where it is. */
function* valuesIn({values, steps}: CheckedPlan): Generator<[Path, JsonMap]> {
  if (values) yield [['values'], values];
  for (const [index, {create, update, burst = []}] of steps.entries()) {
    if (create) yield [['steps', index, 'create'], create];
    if (update) yield [['steps', index, 'update'], update];
    for (const [place, each] of burst.entries()) yield [['steps', index, 'burst', place], each];
  }
}
