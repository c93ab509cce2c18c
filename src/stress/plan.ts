import {nameOf} from '../history/object.js';
import {showList} from '../judge/words.js';
import type {Discovery} from '../kube/discovery.js';
import type {Layout} from './lab/site.js';
import type {StressOptions} from './options.js';
import {SCENARIOS} from './scenarios/index.js';
import type {Scenario} from './scenarios/scenario.js';
import type {Subject} from './subject/subject.js';
import {Spec} from './values/spec.js';
import {parseVary} from './values/vary.js';

/** What a run will do, as far as that is known before the controller has been seen at work. */
export interface Plan {
  subject: Subject;
  base: Spec;
  variants: Spec[];
  scenarios: Scenario[];
  layout: Layout;
  seed: number;
  parallel?: number;
  controller?: string;
}

export function planOf(options: StressOptions, subject: Subject, discovery: Discovery): Plan {
  const base = Spec.base(
    subject,
    options.vary.map((text) => parseVary(text, subject, discovery)),
  );
  const scenarios = SCENARIOS.filter(({name}) => options.scenarios.length === 0 || options.scenarios.includes(name));
  const layout = options.sameNamespace || !subject.target.type.namespaced ? 'renamed' : 'scratch';
  return {
    subject,
    base,
    variants: base.variants(),
    scenarios,
    layout,
    seed: options.seed,
    parallel: options.parallel,
    controller: options.controllerCommand[0],
  };
}

export interface PlanSummary {
  context: string;
  target: string;
  inputs: string[];
  shared: string[];
  placement: string;
  /** The program that will be started. Its arguments may hold credentials. */
  controller?: string;
  vary: Array<{field: string; values: string[]}>;
  scenarios: Array<{name: string; does: string}>;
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
    scenarios: scenarios.map(({name, summary}) => ({name, does: summary})),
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
  const width = Math.max(...scenarios.map(({name}) => name.length));
  const rows: Array<[string, string[]]> = [
    ['Context', [context]],
    ['Copies', [`${showList([target, ...inputs], 10)}, ${placement}`]],
    ['Once', shared.length > 0 ? [`${showList(shared, 10)}, unless already there`] : []],
    ['Start', controller === undefined ? [] : [`${controller}, with your credentials`]],
    ['Vary', vary.map(({field, values}) => `${field}: ${values.join(', ')}`)],
    ['Run', scenarios.map(({name, does}) => `${name.padEnd(width)}  ${does}`)],
    ['Seed', [String(seed)]],
  ];
  return rows
    .flatMap(([title, lines]) => lines.map((line, index) => (index === 0 ? title : '').padEnd(9) + line))
    .join('\n');
}
