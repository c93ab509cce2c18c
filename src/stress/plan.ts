import {nameOf} from '../history/object.js';
import {showList} from '../judge/words.js';
import {wrap} from '../report/words.js';
import type {Layout} from './lab/site.js';
import type {StressOptions} from './options.js';
import {SCENARIOS} from './scenarios/index.js';
import type {Need, Scenario} from './scenarios/scenario.js';
import type {Subject} from './subject/subject.js';
import {Spec} from './values/spec.js';
import {parseVary} from './values/vary.js';
import type {Venue} from './venue.js';

/** What a run will do, as far as that is known before the controller has been seen at work. */
export interface Plan {
  subject: Subject;
  base: Spec;
  variants: Spec[];
  scenarios: Array<{scenario: Scenario; skipped?: string}>;
  /** The scenarios were asked for by name. */
  requested: boolean;
  shrinkMs: number;
  layout: Layout;
  seed: number;
  parallel?: number;
  controller?: string;
}

const WIDTH = 70;
const ENABLED_BY: Record<Need, string> = {
  tap: 'needs the tap: pass -- COMMAND',
  restart: 'needs -- COMMAND, or --stop and --start',
  'garbage collector': 'needs the garbage collector: see --controllers',
};

export function planOf(options: StressOptions, vary: string[], subject: Subject, {discovery, sandbox}: Venue): Plan {
  const base = Spec.base(
    subject,
    vary.map((text) => parseVary(text, subject, discovery)),
  );
  const [controller] = options.controllerCommand;
  const has: Record<Need, boolean> = {
    tap: controller !== undefined,
    restart: controller !== undefined || options.restart !== undefined,
    'garbage collector': sandbox?.collectsGarbage ?? true,
  };
  const requested = options.scenarios.length > 0;
  const scenarios = SCENARIOS.filter(({name}) => !requested || options.scenarios.includes(name)).map((scenario) => {
    const lacking = scenario.needs?.find((need) => !has[need]);
    return {scenario, skipped: lacking && ENABLED_BY[lacking]};
  });
  const layout = options.sameNamespace || !subject.target.type.namespaced ? 'renamed' : 'scratch';
  const {seed, parallel, shrinkMs} = options;
  return {subject, base, variants: base.variants(), scenarios, requested, layout, seed, parallel, shrinkMs, controller};
}

export interface PlanSummary {
  context: string;
  target: string;
  inputs: string[];
  shared: string[];
  placement: string;
  /** The program that will be started. Its arguments may hold credentials. */
  controller?: string;
  /** `flag` is what follows `--vary` to say the same. A Secret's values get none. */
  vary: Array<{field: string; values: string[]; flag?: string}>;
  leftOut: Array<{field: string; reason: string}>;
  scenarios: Array<{name: string; does: string; skipped?: string}>;
  seed: number;
}

export function summaryOf(
  {subject, base, scenarios, layout, seed, controller}: Plan,
  context: string,
  namespace: string,
): PlanSummary {
  const names = (manifests: Subject['inputs']): string[] => manifests.map(({object}) => nameOf(object));
  const beside = subject.target.type.namespaced ? `in namespace ${namespace}` : 'cluster-wide';
  return {
    context,
    target: nameOf(subject.target.object),
    inputs: names(subject.inputs),
    shared: names(subject.shared),
    controller,
    placement: layout === 'scratch' ? 'each in a scratch namespace' : `${beside}, under names of their own`,
    vary: [...base.values.keys()].map((field) => ({
      field: base.nameOf(field),
      values: field.values.map((value) => base.with(field, value).show(field)),
    })),
    leftOut: [],
    scenarios: scenarios.map(({scenario: {name, summary}, skipped}) => ({name, does: summary, skipped})),
    seed,
  };
}

export function drawPlan({
  context,
  target,
  inputs,
  shared,
  placement,
  vary,
  scenarios,
  seed,
  controller,
}: PlanSummary): string {
  const rows: Array<[string, string[]]> = [
    ['Context', [context]],
    ['Copies', [`${showList([target, ...inputs], 10)}, ${placement}`]],
    ['Once', shared.length > 0 ? [`${showList(shared, 10)}, unless already there`] : []],
    ['Start', controller === undefined ? [] : [`${controller}, with your credentials`]],
    ['Vary', vary.map(({field, values}) => `${field}: ${values.join(', ')}`)],
    ['Run', wrap(scenarios.flatMap(({name, skipped}) => (skipped ? [] : name)).join(', '), WIDTH)],
    ['Skip', scenarios.flatMap(({name, skipped}) => (skipped ? `${name}: ${skipped}` : []))],
    ['Seed', [String(seed)]],
  ];
  return rows
    .flatMap(([title, lines]) => lines.map((line, index) => (index === 0 ? title : '').padEnd(9) + line))
    .join('\n');
}
