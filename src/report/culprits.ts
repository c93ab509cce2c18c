import {clip, wrap} from '../model/lines.js';
import {printable} from '../model/printable.js';
import type {Finding} from '../model/report.js';
import {showList, showRef} from '../model/words.js';
import type {Style} from './style.js';

type Problem = Pick<Finding, 'rule' | 'severity' | 'object' | 'message' | 'details' | 'clients'> & {age?: string};

const MOST_OBJECTS = 3;
const INDENT = '    ';
const LONGEST_TEXT = 300;

/** Problems under the clients that cause them, the client with the most first. No line is wider than the style. */
export function drawCulprits(problems: Problem[], style: Style): string[] {
  const byCulprit = new Map<string, Problem[]>();
  for (const problem of problems) {
    const culprit = showList(problem.clients ?? []) || 'An unknown writer';
    byCulprit.set(culprit, [...(byCulprit.get(culprit) ?? []), problem]);
  }
  const fit = (text: string): string => clip(printable(text), style.width);
  return [...byCulprit]
    .sort(([, a], [, b]) => b.length - a.length)
    .flatMap(([culprit, own]) => [
      style.paint('bold', fit(culprit)),
      ...own
        .slice(0, MOST_OBJECTS)
        .flatMap(({rule, severity, object, message, details = [], age}) => [
          style.paint(
            severity === 'error' ? 'red' : 'yellow',
            fit(`  ${severity === 'error' ? '✗' : '!'} ${rule}  ${showRef(object, true)}${age ? `  for ${age}` : ''}`),
          ),
          ...[message, ...details].flatMap((text) => wrap(clip(text, LONGEST_TEXT), style.width, INDENT)).map(fit),
        ]),
      ...(own.length > MOST_OBJECTS ? [fit(`  and ${own.length - MOST_OBJECTS} more`)] : []),
    ]);
}
