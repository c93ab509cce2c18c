import type {Shard} from '../../model/entry.js';
import {nameOf} from '../../model/object.js';
import type {Layout} from './reach/copy-naming.js';
import type {Scenario} from './scenarios/scenario.js';
import {isCustom} from './subject/definitions.js';
import type {Subject} from './subject/subject.js';
import type {AllFields} from './values/derive.js';
import type {Spec} from './values/spec.js';
import type {Unstartable} from './values/unstartable-specs.js';
import type {TestCluster} from './cluster/test-cluster.js';
import type {BoundPlan} from './plans/bind.js';
import type {PlanBasis} from './plans/to-plan.js';

/** What a run will do, as far as that is known before the controller has been seen at work. */
export interface Outline {
  subject: Subject;
  base: Spec;
  variants: Spec[];
  /** The base with a field taken away, for the scenario that does that. */
  removals: Spec[];
  /** What the scenario `fields` tries. Absent unless it runs. */
  allFields?: AllFields;
  /** The base with a value that Pods can't start with, for the scenario that does that. */
  unstartable: Unstartable[];
  /** Fields in the schema that are not tried at all. */
  leftOut: Array<{field: string; reason: string}>;
  scenarios: Array<{scenario: Scenario; skipped?: string}>;
  /** The scenarios were asked for by name. */
  requested: boolean;
  /** What its plans are written against. */
  planBasis: PlanBasis;
  /** With `--plan`, this shard's plans, each of which needs a verdict. */
  given?: BoundPlan[];
  shrinkMs: number;
  layout: Layout;
  seed: number;
  shard?: Shard;
  parallel?: number;
  controller?: string;
}

export interface OutlineSummary {
  context: string;
  target: string;
  inputs: string[];
  shared: string[];
  placement: string;
  /** The program that will be started. Its arguments may hold credentials. */
  controller?: string;
  /** `flag` is what follows `--vary` to say the same. A Secret's values get none. */
  vary: Array<{field: string; values: string[]; flag?: string}>;
  /** The other fields, which only the scenario `fields` varies. */
  otherFields?: string[];
  leftOut: Array<{field: string; reason: string}>;
  scenarios: Array<{name: string; does: string; skipped?: string}>;
  seed: number;
}

/** `dropped` are the specs that are known not to work. */
export function summaryOf(
  plan: Outline,
  {cluster, sandbox}: TestCluster,
  dropped: ReadonlyMap<Spec, string> = new Map(),
): OutlineSummary {
  const {subject, base, variants, scenarios, seed, controller} = plan;
  const {namespace} = cluster;
  const context = sandbox ? `a sandbox of Kubernetes ${sandbox.version}` : `${cluster.context} (${cluster.server})`;
  const vary = [...base.values.keys()].flatMap((field) => {
    const specs = [base, ...variants.filter((spec) => spec.field === field && !dropped.has(spec))];
    const values = specs.map((spec) => JSON.stringify(spec.values.get(field) ?? null));
    // Only a fresh object can show whether a made-up reference works, and one that is asked for must.
    const flag =
      field.of.object.kind === 'Secret' || field.refers ? undefined : `${base.nameOf(field)}=${values.join()}`;
    return specs.length > 1 ? [{field: base.nameOf(field), values: specs.map((spec) => spec.show(field)), flag}] : [];
  });
  const changed = plan.allFields?.changes.map(({field}) => base.nameOf(field));
  const names = (manifests: Subject['inputs']): string[] => manifests.map(({object}) => nameOf(object));
  return {
    context,
    target: nameOf(subject.target.object),
    inputs: names(subject.inputs),
    shared: names(subject.shared),
    controller,
    placement: placementOf(plan, namespace),
    vary,
    otherFields: changed && [...new Set(changed)].filter((name) => !vary.some(({field}) => field === name)),
    leftOut: [...[...dropped].map(([spec, reason]) => ({field: spec.toString(), reason})), ...plan.leftOut],
    scenarios: scenarios.map(({scenario: {name, summary}, skipped}) => ({name, does: summary, skipped})),
    seed,
  };
}

function placementOf({layout, subject: {target, isSingleton}}: Outline, namespace: string): string {
  if (layout === 'scratch') return 'each in a scratch namespace';
  const where = target.type.namespaced ? `in namespace ${namespace}` : 'cluster-wide';
  const {name} = target.object.metadata;
  if (isSingleton) return `${where}, one at a time, under the name ${name}`;
  return `${where}, under names of their own${isCustom(target.type) ? `, or as ${name} if no other name works` : ''}`;
}
