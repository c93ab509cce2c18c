import {stringify} from 'yaml';
import {wrap} from '../report/words.js';
import type {PlanSummary} from '../stress/plan.js';
import {VERSION, type Config, type TargetConfig} from './schema.js';
import {configToYaml} from './write.js';

const WIDTH = 110;

export interface PlannedTarget {
  keys: TargetConfig;
  plan: Pick<PlanSummary, 'target' | 'vary' | 'leftOut' | 'scenarios'>;
}

/** A reconcile.yaml that runs the plan, with comments on what the plan leaves out. */
export function planToYaml(settings: Partial<Config>, targets: PlannedTarget[]): string {
  const [only] = targets;
  const scenarios = (only?.plan.scenarios ?? []).flatMap(({name, does, skipped}) =>
    comment(`  ${name}: ${skipped ? `skipped, as it ${skipped}` : does}`),
  );
  const listed = targets.flatMap((target) => {
    const lines = targetLines(target);
    const first = lines.findIndex((line) => !line.startsWith('#'));
    return lines.map((line, index) => (index === first ? '  - ' : index < first ? '  ' : '    ') + line);
  });
  return [
    '# Run this with "kubectl reconcile-stress --config FILE". Paths are relative to this file.',
    ...linesOf({version: VERSION, ...settings}),
    '',
    ...(only && targets.length === 1 ? targetLines(only) : ['targets:', ...listed]),
    '',
    '# The scenarios. To choose among them, list their names under "scenario".',
    ...scenarios,
    '',
  ].join('\n');
}

function targetLines({keys, plan: {target, vary, leftOut}}: PlannedTarget): string[] {
  const flags = vary.flatMap(({flag}) => flag ?? []);
  const unwritten = vary
    .filter(({flag}) => flag === undefined)
    .map(({field}) => ({field, reason: 'its values are not written out'}));
  const missing = [...unwritten, ...leftOut];
  return [
    ...comment(target),
    ...linesOf(keys),
    '# Each item is PATH=V1,V2, and null removes the field. Without "vary", values come from the schema.',
    ...(flags.length > 0 ? ['vary:', ...flags.map((flag) => `  - ${oneLine(flag)}`)] : []),
    ...(missing.length > 0 ? ['# Left out:'] : []),
    ...missing.flatMap(({field, reason}) => comment(`  ${field}: ${reason}`)),
  ];
}

function linesOf(config: Partial<Config>): string[] {
  return configToYaml(config).trimEnd().split('\n');
}

function oneLine(text: string): string {
  return text.includes('\n') ? JSON.stringify(text) : stringify(text, {lineWidth: 0}).trimEnd();
}

/** Reasons come from the server. `wrap` lets no line break through, which would end the comment. */
function comment(text: string): string[] {
  return wrap(text, WIDTH, text.startsWith(' ') ? '#   ' : '# ', '#     ');
}
