import type {Style} from '../../report/style.js';
import {wrap} from '../../model/lines.js';
import type {ExplainedRule} from './explain.js';

const plain = (text: string): string => text.replaceAll('`', '');

export function drawRule({id, severity, meaning, causes, fix}: ExplainedRule, style: Style): string {
  const {width} = style;
  return [
    `${style.paint('bold', id)}  (${severity})`,
    ...wrap(plain(meaning), width, '  '),
    '',
    style.paint('bold', 'Usual causes'),
    ...causes.flatMap((cause) => wrap(plain(cause), width, '  - ')),
    '',
    style.paint('bold', 'Fix'),
    ...wrap(plain(fix), width, '  '),
  ].join('\n');
}

export function drawRules(rules: readonly ExplainedRule[], style: Style): string {
  const idWidth = Math.max(...rules.map(({id}) => id.length)) + 2;
  const rows = rules.flatMap(({id, severity, summary}) => {
    const columns = id.padEnd(idWidth) + severity.replace('error or warning', 'either').padEnd(9);
    return wrap(plain(summary), style.width, columns);
  });
  return [
    style.paint('bold', `${'RULE'.padEnd(idWidth)}DEFAULT  FIRES WHEN`),
    ...rows,
    '',
    'For the meaning, usual causes and fix: kubectl reconcile explain RULE',
  ].join('\n');
}
