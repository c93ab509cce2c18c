import {UserError} from '../../model/user-error.js';
import {unlessRefused} from './accepted.js';
import {Copy} from './copies/copy.js';
import {CopyNaming} from './reach/copy-naming.js';
import type {StressOptions, TargetOptions} from './options.js';
import type {Outline} from './outline.js';
import {fieldsScenario} from './scenarios/fields.js';
import {SCENARIOS} from './scenarios/index.js';
import type {Need} from './scenarios/scenario.js';
import {isCrd} from '../../kube/crd.js';
import type {Subject} from './subject/subject.js';
import {derive, type Derived} from './values/derive.js';
import {schemaOf, type KindSchema} from './values/schema.js';
import {Spec} from './values/spec.js';
import {unstartableSpecs} from './values/unstartable-specs.js';
import {parseVary} from './values/vary.js';
import type {TestCluster} from './cluster/test-cluster.js';
import {markSingletons} from './cluster/singletons.js';
import {bindPlans, type BoundPlan} from './plans/bind.js';
import type {GivenPlan} from './plans/read.js';
import {isInShard} from './plans/shards.js';
import {namesOf, plansBySubject} from './plans/targets.js';
import {toPlan} from './plans/to-plan.js';
import {scenariosOf} from './scenarios/given.js';

const ENABLED_BY: Record<Need, string> = {
  tap: 'needs the tap: pass -- COMMAND',
  restart: 'needs -- COMMAND, or --stop and --start',
  'old version': 'needs an old version: pass --upgrade-from COMMAND',
  'garbage collector': 'needs the garbage collector: see --controllers',
  'derived values': 'needs values from the schema: leave out --vary',
  sandbox: 'needs --sandbox',
};

type Common = 'subject' | 'base' | 'planBasis' | 'layout' | 'seed' | 'shard' | 'parallel' | 'controller';

/** One outline for each sample that is to be stressed. It stores nothing on the server. */
export async function makeOutlines(
  options: StressOptions,
  given: GivenPlan[],
  testCluster: TestCluster,
  run: string,
  note: (text: string) => void,
): Promise<Outline[]> {
  const {subjects, targets, sandbox} = testCluster;
  await markSingletons(testCluster, run, options.sameNamespace);
  const [controller] = options.controllerCommand;
  const has = {
    tap: controller !== undefined,
    restart: controller !== undefined || options.restart !== undefined,
    'old version': options.upgradeFrom !== undefined,
    'garbage collector': sandbox?.collectsGarbage ?? true,
    sandbox: sandbox !== undefined,
    'derived values': true,
  };
  const {seed, shard, parallel} = options;
  const common = (subject: Subject, base: Spec): Pick<Outline, Common> => ({
    subject,
    base,
    planBasis: {base, ...namesOf(subject, subjects)},
    layout: options.sameNamespace || !subject.target.type.namespaced ? 'renamed' : 'scratch',
    seed,
    shard,
    parallel,
    controller,
  });

  if (given.length > 0) {
    return [...plansBySubject(given, subjects, lackOf(has))].map(([subject, own]) => {
      const {base, variants, plans} = bindPlans(own, subject);
      const shared = common(subject, base);
      const isOurs = ({steps, scenario}: BoundPlan): boolean =>
        !shard || isInShard(toPlan(shared.planBasis, steps, scenario), shard);
      return {
        ...shared,
        variants,
        removals: [],
        unstartable: [],
        leftOut: [],
        scenarios: scenariosOf(plans).map((scenario) => ({scenario})),
        requested: true,
        given: plans.filter(isOurs),
        // A plan is run as it is, unless a shorter one is wanted.
        shrinkMs: options.savePlans === undefined ? 0 : options.shrinkMs,
      };
    });
  }

  const requested = options.scenarios.length > 0;
  const chosen = SCENARIOS.filter(({name}) => !requested || options.scenarios.includes(name));
  const outlineFor = async (subject: Subject): Promise<Outline> => {
    const {vary} = targets[subjects.indexOf(subject)] as TargetOptions;
    const lacks = lackOf({...has, 'derived values': vary.length === 0});
    const {fields, leftOut, all}: Derived =
      vary.length > 0
        ? {fields: vary.map((text) => parseVary(text, subject, testCluster.discovery)), leftOut: []}
        : await fromSchema(subject, testCluster, run);
    const base = Spec.base(subject, fields);
    const schema = sandbox && (await schemaFor(subject, testCluster));
    return {
      ...common(subject, base),
      variants: base.variants(),
      removals: chosen.some(({name}) => name === 'remove') ? base.removals() : [],
      allFields: chosen.includes(fieldsScenario) ? all : undefined,
      unstartable: schema ? unstartableSpecs(base, schema, options.settings.intent) : [],
      leftOut: leftOut.map(({of, path, reason}) => ({field: base.nameOf({of, path}), reason})),
      scenarios: chosen.map((scenario) => ({scenario, skipped: scenario.needs?.map(lacks).find(Boolean)})),
      requested,
      shrinkMs: options.shrinkMs,
    };
  };
  return unlessRefused(subjects, (subject) => subject, testCluster, note, outlineFor);
}

/** Gives what to do about a need that the run can't meet. */
function lackOf(has: Record<Need, boolean>): (need: Need) => string | undefined {
  return (need) => (has[need] ? undefined : ENABLED_BY[need]);
}

function schemaFor({target, shared}: Subject, {cluster}: TestCluster): Promise<KindSchema> {
  return schemaOf(cluster, target.type, shared.map(({object}) => object).filter(isCrd));
}

async function fromSchema(subject: Subject, testCluster: TestCluster, run: string): Promise<Derived> {
  const {cluster, sandbox} = testCluster;
  const copy = new Copy(cluster, subject, new CopyNaming(run, 0, 'renamed', cluster.namespace, subject));
  const [schema, defaulted] = await Promise.all([
    schemaFor(subject, testCluster),
    // If the server refuses the sample, the dry run will say so.
    copy.dryRun(Spec.base(subject, []), subject.target).catch((error: unknown) => {
      if (!(error instanceof UserError)) throw error;
    }),
  ]);
  return derive({subject, schema, defaulted, sandboxed: sandbox !== undefined});
}
