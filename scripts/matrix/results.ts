import {appendFileSync, existsSync, readFileSync} from 'node:fs';
import {join} from 'node:path';
import Table from 'cli-table3';
import type {Verdict} from '../../src/model/report.js';
import {root} from '../../test/catalogue/run-program.js';
import type {Run} from './runs.js';

export interface Result {
  id: string;
  /** Ends in `-dirty` if there were uncommitted changes. */
  commit: string;
  /** `error`: there was no report. */
  verdict: Verdict | 'error';
  asExpected: boolean;
  rules: {errors: string[]; warnings: string[]};
  seconds: number;
  report: string;
  recording: string;
  log: string;
}

export const FOLDER = '.matrix';
const FILE = join(root, FOLDER, 'results.jsonl');

/** The latest result of each run. */
export function readResults() {
  const lines = existsSync(FILE) ? readFileSync(FILE, 'utf8').split('\n').filter(Boolean) : [];
  return new Map(lines.map((line) => JSON.parse(line) as Result).map((result) => [result.id, result]));
}

export function saveResult(result: Result) {
  appendFileSync(FILE, `${JSON.stringify(result)}\n`);
}

export function showResult({id, verdict, asExpected, rules, seconds, report, log}: Result) {
  const where = asExpected ? [] : [verdict === 'error' ? log : report];
  return [asExpected ? '✓' : '✗', id, verdict, `${seconds}s`, ...rules.errors, ...rules.warnings, ...where].join('  ');
}

export function summarise(runs: Run[], results: Map<string, Result>) {
  const head = ['group', 'runs', 'busy', 'failures', 'inconclusive', 'with warnings', 'no report', 'to do'];
  const table = new Table({head, style: {head: [], border: [], compact: true}});
  for (const group of new Set(runs.map((run) => run.group))) {
    const planned = runs.filter((run) => run.group === group);
    const done = planned.flatMap(({id}) => results.get(id) ?? []);
    const count = (verdict: Result['verdict']) => done.filter((result) => result.verdict === verdict).length;
    const busy = planned.filter(({id, busy}) => busy && results.has(id)).length;
    const warned = done.filter(({rules}) => rules.warnings.length > 0).length;
    const toDo = planned.length - done.length;
    table.push([group, done.length, busy, count('fail'), count('inconclusive'), warned, count('error'), toDo]);
  }
  const done = runs.flatMap(({id}) => results.get(id) ?? []);
  return [
    table.toString(),
    `Commits: ${[...new Set(done.map(({commit}) => commit))].join(', ') || 'none'}`,
    ...done.filter(({asExpected}) => !asExpected).map(showResult),
  ].join('\n');
}
