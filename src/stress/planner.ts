import {UserError} from '../user-error.js';
import {Copy} from './lab/copy.js';
import {Site} from './lab/site.js';
import type {StressOptions, TargetOptions} from './options.js';
import type {Plan} from './plan.js';
import {SCENARIOS} from './scenarios/index.js';
import type {Need} from './scenarios/scenario.js';
import {isCrd} from './subject/definitions.js';
import type {Subject} from './subject/subject.js';
import {derive, type Derived} from './values/derive.js';
import {schemaOf} from './values/schema.js';
import {Spec} from './values/spec.js';
import {parseVary} from './values/vary.js';
import type {Venue} from './venue.js';

const ENABLED_BY: Record<Need, string> = {
  tap: 'needs the tap: pass -- COMMAND',
  restart: 'needs -- COMMAND, or --stop and --start',
  'garbage collector': 'needs the garbage collector: see --controllers',
};

/** One plan for each target. It stores nothing on the server. */
export function makePlans(options: StressOptions, venue: Venue, run: string): Promise<Plan[]> {
  return Promise.all(
    venue.subjects.map((subject, index) =>
      planFor(options, options.targets[index] as TargetOptions, subject, venue, run),
    ),
  );
}

async function planFor(
  options: StressOptions,
  {vary}: TargetOptions,
  subject: Subject,
  venue: Venue,
  run: string,
): Promise<Plan> {
  const {fields, leftOut} =
    vary.length > 0
      ? {fields: vary.map((text) => parseVary(text, subject, venue.discovery)), leftOut: []}
      : await fromSchema(subject, venue, run);
  const base = Spec.base(subject, fields);
  const [controller] = options.controllerCommand;
  const has: Record<Need, boolean> = {
    tap: controller !== undefined,
    restart: controller !== undefined || options.restart !== undefined,
    'garbage collector': venue.sandbox?.collectsGarbage ?? true,
  };
  const requested = options.scenarios.length > 0;
  const scenarios = SCENARIOS.filter(({name}) => !requested || options.scenarios.includes(name)).map((scenario) => {
    const lacking = scenario.needs?.find((need) => !has[need]);
    return {scenario, skipped: lacking && ENABLED_BY[lacking]};
  });
  const {seed, shard, parallel, shrinkMs} = options;
  return {
    subject,
    base,
    variants: base.variants(),
    leftOut: leftOut.map(({of, path, reason}) => ({field: base.nameOf({of, path}), reason})),
    layout: options.sameNamespace || !subject.target.type.namespaced ? 'renamed' : 'scratch',
    scenarios,
    requested,
    seed,
    shard,
    parallel,
    shrinkMs,
    controller,
  };
}

async function fromSchema(subject: Subject, {cluster, sandbox}: Venue, run: string): Promise<Derived> {
  const crds = subject.shared.map(({object}) => object).filter(isCrd);
  const copy = new Copy(cluster, subject, new Site(run, 0, 'renamed', cluster.namespace, subject));
  const [schema, defaulted] = await Promise.all([
    schemaOf(cluster, subject.target.type, crds),
    // If the server refuses the sample, the rehearsal will say so.
    copy.rehearse(Spec.base(subject, []), subject.target).catch((error: unknown) => {
      if (!(error instanceof UserError)) throw error;
    }),
  ]);
  return derive({subject, schema, defaulted, sandboxed: sandbox !== undefined});
}
