import type {FieldResult, Report} from '../model/report.js';
import {firstOf} from './list.js';
import type {Style} from './style.js';
import {clip, wrap} from '../model/lines.js';
import {showCount, showList} from '../model/words.js';

const MOST_NAMED = 12;
const MOST_REASONS = 6;
const VALUE_WIDTH = 24;
const TITLE_WIDTH = 21;

/** The result for each field that a stress run considered. */
export function drawFields({fields, fieldCounts = []}: Pick<Report, 'fields' | 'fieldCounts'>, style: Style): string[] {
  if (fields.length === 0) return [];
  const having = (outcome: FieldResult['outcome']): FieldResult[] => fields.filter((each) => each.outcome === outcome);
  const named = (results: FieldResult[]): string[] =>
    results.length > 0 ? [showList(new Set(results.map(({field}) => field)), MOST_NAMED)] : [];
  const used = new Set([...having('varied'), ...having('no-effect')].map(({field}) => field));
  const byReason = new Map<string, Set<string>>();
  for (const {field, values, reason = 'no reason was recorded'} of having('left-out')) {
    // If the field was used with other values, name the values that were left out.
    const some = used.has(field) && values.length > 0 ? `=${values.map((each) => clip(each, VALUE_WIDTH)).join()}` : '';
    byReason.set(reason, (byReason.get(reason) ?? new Set<string>()).add(field + some));
  }
  const leftOut = [...byReason].map(([reason, names]) => `${showList(names)}: ${reason}`);
  const row = (title: string, items: string[]): string[] =>
    items.flatMap((item) => wrap(item, style.width, `  ${title}`.padEnd(TITLE_WIDTH)));
  return [
    style.paint('bold', 'Fields:'),
    ...row(
      'Tried',
      fieldCounts.map(
        ({target, inSchema, tried, updated}) =>
          `${tried} of ${showCount(inSchema, 'field')} of ${target}; ${updated} could be updated`,
      ),
    ),
    ...row('Varied', named(having('varied'))),
    ...row('No visible effect', named(having('no-effect'))),
    ...(leftOut.length > 0 ? ['  Left out'] : []),
    ...firstOf(leftOut, MOST_REASONS).flatMap((item) => wrap(item, style.width, '    - ')),
  ];
}
