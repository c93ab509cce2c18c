import type {ObjectSummary} from '../model/report.js';
import {showRef} from '../model/words.js';

export interface Branch {
  row: ObjectSummary;
  /** What goes before the row's first line, and before its others. */
  first: string;
  rest: string;
}

/** Each object under its owner. One whose owner is not among the rows is at the top. */
export function asTree(rows: ObjectSummary[]): Branch[] {
  const keyOf = ({object}: ObjectSummary): string => showRef(object, true);
  const ownerOf = (row: ObjectSummary): ObjectSummary | undefined =>
    rows.find((other) => other !== row && row.owner && keyOf(other) === showRef(row.owner, true));
  const branches = new Map<ObjectSummary, Branch>();
  const add = (row: ObjectSummary, first: string, rest: string): void => {
    if (branches.has(row)) return;
    branches.set(row, {row, first, rest});
    const children = rows.filter((each) => ownerOf(each) === row);
    for (const child of children) {
      const isLast = child === children.at(-1);
      add(child, rest + (isLast ? '└─' : '├─'), rest + (isLast ? '  ' : '│ '));
    }
  };
  // Owners that form a cycle have no top, so they come second.
  for (const row of [...rows.filter((each) => !ownerOf(each)), ...rows]) add(row, '', '');
  return [...branches.values()];
}
