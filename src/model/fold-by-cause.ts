import {showCount, showList} from './words.js';

const MOST_CAUSES = 10;

/** Lines of the form `WHAT: CAUSE`, as one line for each cause. */
export function foldByCause(lines: string[]): string[] {
  const byCause = new Map<string, Set<string>>();
  for (const line of lines) {
    const [, what = line, cause = ''] = /^(.*?)(: .*)$/s.exec(line) ?? [];
    byCause.set(cause, (byCause.get(cause) ?? new Set<string>()).add(what));
  }
  const folded = [...byCause].map(([cause, subjects]) => showList(subjects) + cause);
  const more = folded.length - MOST_CAUSES;
  return more > 0 ? [...folded.slice(0, MOST_CAUSES), `and ${showCount(more, 'more cause')}`] : folded;
}
