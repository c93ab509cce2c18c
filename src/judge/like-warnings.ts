import type {Intent} from '../model/intent.js';
import type {Merged} from './merged.js';
import type {Finding} from '../model/report.js';

const OTHERS_SHOWN = 4;

/** In stress, one behaviour gives the same warning on many objects. The first is reported, and lists the rest. */
export function groupLikeWarnings(all: Merged[]): Merged[] {
  const groups = new Map<unknown, Merged[]>();
  for (const each of all) {
    const {rule, severity, advice} = each.finding;
    const key = severity === 'warning' && each.clearest?.trial ? `${rule} ${advice}` : each;
    groups.set(key, [...(groups.get(key) ?? []), each]);
  }
  return [...groups.values()].flatMap(([first, ...others]) => {
    if (!first || others.length === 0) return first ?? [];
    const findings = [first, ...others].map(({finding}) => finding);
    const details = [
      ...(first.finding.details ?? []),
      ...others.slice(0, OTHERS_SHOWN).map(({finding}) => also(finding)),
    ];
    if (others.length > OTHERS_SHOWN) details.push(`and ${others.length - OTHERS_SHOWN} more like it`);
    const scenarios = [...new Set(findings.flatMap((finding) => finding.scenarios ?? []))];
    return {
      ...first,
      trees: [first, ...others].flatMap(({trees}) => trees),
      finding: {...first.finding, details, scenarios, declaration: declarationOf(findings)},
    };
  });
}

function also({object, message}: Finding): string {
  return `also ${object.kind} ${object.name}: ${message}`;
}

function declarationOf(findings: Finding[]): Intent | undefined {
  const ignore = findings.flatMap(({declaration}) => declaration?.ignore ?? []);
  const retained = [...new Set(findings.flatMap(({declaration}) => declaration?.retained ?? []))];
  if (ignore.length + retained.length === 0) return undefined;
  return {...(ignore.length > 0 && {ignore}), ...(retained.length > 0 && {retained})};
}
