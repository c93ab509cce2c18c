import {stringify} from 'yaml';
import {wrap} from '../../model/lines.js';
import {showList} from '../../model/words.js';
import type {OutlineSummary} from '../../run/stress/outline.js';
import {VERSION, type Config, type TargetConfig} from './schema.js';
import {configToYaml} from './write.js';

const WIDTH = 110;

interface PlannedTarget {
  keys: TargetConfig;
  /** One for each of its samples. */
  plans: OutlineSummary[];
  varyGiven: boolean;
}

/** A reconcile.yaml that runs what a dry run showed, with comments on what it leaves out. */
export function dryRunToYaml(settings: Partial<Config>, targets: PlannedTarget[]): string {
  const [only] = targets;
  // With `plan`, the fields and scenarios come from the plans, so the file lists neither.
  const hasPlans = settings.plan !== undefined;
  const linesFor = (target: PlannedTarget): string[] => [
    ...comment(showList(target.plans.map((plan) => plan.target))),
    ...linesOf(target.keys),
    ...(hasPlans ? [] : varyLines(target)),
  ];
  const scenarios = (only?.plans[0]?.scenarios ?? []).flatMap(({name, does, skipped}) =>
    comment(`  ${name}: ${skipped ? `skipped, as it ${skipped}` : does}`),
  );
  const listed = targets.flatMap((target) => {
    const lines = linesFor(target);
    const first = lines.findIndex((line) => !line.startsWith('#'));
    return lines.map((line, index) => (index === first ? '  - ' : index < first ? '  ' : '    ') + line);
  });
  return [
    '# Run this with "kubectl reconcile-stress --config FILE". Paths are relative to this file.',
    ...linesOf({version: VERSION, ...settings}),
    '',
    ...(only && targets.length === 1 ? linesFor(only) : ['targets:', ...listed]),
    '',
    ...(hasPlans
      ? []
      : ['# The scenarios. To choose among them, list their names under "scenario".', ...scenarios, '']),
  ].join('\n');
}

function varyLines({plans, varyGiven}: PlannedTarget): string[] {
  // A `vary` key applies to every sample, so values that were derived from one of several are not saved.
  const saved = varyGiven || plans.length === 1 ? plans[0] : undefined;
  const {vary, leftOut} = saved ?? {vary: [], leftOut: []};
  const flags = vary.flatMap(({flag}) => flag ?? []);
  const unwritten = vary
    .filter(({flag}) => flag === undefined)
    .map(({field}) => ({field, reason: 'its values are not written out'}));
  const missing = [...unwritten, ...leftOut];
  return [
    '# Each item is PATH=V1,V2, and null removes the field. Without "vary", every field in the schema is tried.',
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
