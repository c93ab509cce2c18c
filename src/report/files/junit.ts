import type {Entry} from '../../model/entry.js';
import type {Settings} from '../../model/settings.js';
import type {Report} from '../../model/report.js';
import {printable, printableLines} from '../../model/printable.js';
import {PLAIN} from '../style.js';
import {drawReport} from '../terminal.js';
import {casesOf, type Case} from './cases.js';
import {findingText} from './finding-text.js';
import type {Format} from './format.js';
import {whyUnjudged} from './rule-needs.js';

const ENTITIES: Record<string, string> = {'&': '&amp;', '<': '&lt;', '>': '&gt;', '"': '&quot;'};

export class JunitReport implements Format {
  /** The report doesn't say which warnings fail the run (`--strict`, `--fail-on`), or whether `expect` was given. */
  #settings: Settings | undefined;
  readonly #seen = new Set<Entry['type'] | 'upgrade'>();

  take(entry: Entry): void {
    this.#seen.add(entry.type);
    if (entry.type === 'step' && entry.action === 'upgrade') this.#seen.add('upgrade');
    if (entry.type === 'run') this.#settings = entry.settings;
  }

  render(report: Report): string {
    const cases = casesOf(report, {
      policy: this.#settings?.policy,
      unjudged: (rule) => whyUnjudged(rule, this.#seen, this.#settings),
    });
    const count = (wanted: Case['outcome']): number => cases.filter(({outcome}) => outcome === wanted).length;
    const name = `reconcile-${report.command} ${report.subject}`.trim();
    const time = (report.durationMs / 1000).toFixed(3);
    const totals = {name, tests: cases.length, failures: count('failure'), errors: count('error'), time};
    const properties = Object.entries({verdict: report.verdict, seed: report.seed}).flatMap(([key, value]) =>
      value === undefined ? [] : `      <property${attributes({name: key, value})}/>`,
    );
    return [
      '<?xml version="1.0" encoding="UTF-8"?>',
      `<testsuites${attributes(totals)}>`,
      `  <testsuite${attributes({...totals, skipped: count('skipped')})}>`,
      '    <properties>',
      ...properties,
      '    </properties>',
      ...cases.flatMap((each) => caseLines(each, name)),
      `    <system-out>${escaped(printableLines(drawReport(report, PLAIN, true)))}</system-out>`,
      '  </testsuite>',
      '</testsuites>',
      '',
    ].join('\n');
  }
}

function caseLines({name, outcome, reasons, findings}: Case, classname: string): string[] {
  const shown = escaped(findings.map(findingText).join('\n\n'));
  const why = escaped(reasons.map(printable).join('\n'));
  const message = reasons[0] ?? outcome;
  const inside = {
    passed: [],
    skipped: [`<skipped${attributes({message})}/>`],
    failure: [`<failure${attributes({message, type: 'fail'})}>${shown || why}</failure>`],
    error: [`<error${attributes({message, type: 'inconclusive'})}>${why}</error>`],
  }[outcome];
  const lines = [...inside, ...(shown && outcome !== 'failure' ? [`<system-out>${shown}</system-out>`] : [])];
  const open = `    <testcase${attributes({name, classname})}`;
  return lines.length === 0 ? [`${open}/>`] : [`${open}>`, ...lines.map((line) => `      ${line}`), '    </testcase>'];
}

function attributes(values: Record<string, string | number>): string {
  return Object.entries(values)
    .map(([key, value]) => ` ${key}="${escaped(printable(String(value)))}"`)
    .join('');
}

/** For text that is already printable. XML has no way to write half a surrogate pair, U+FFFE or U+FFFF. */
function escaped(text: string): string {
  return text.replace(/[&<>"\p{Cs}\ufffe\uffff]/gu, (char) => ENTITIES[char] ?? '\ufffd');
}
