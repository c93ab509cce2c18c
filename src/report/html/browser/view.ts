import type {Mark} from '../mark.js';
import {nearest, type Group, type Model, type Range, type Row} from './model.js';

export const ROWS_SHOWN = 12;
const NARROWEST_MS = 10;
/** A pause this long ends the activity around a mark. */
const PAUSE_MS = 1500;

/** What is on screen and what is selected, and every way to move either. */
export class View {
  range: Range;
  firstRow = 0;
  selected?: Mark;

  constructor(
    readonly model: Model,
    public group: Group,
  ) {
    this.range = group.extent;
  }

  get rows(): Row[] {
    return this.group.rows.slice(this.firstRow, this.firstRow + ROWS_SHOWN);
  }

  open(group: Group | undefined): void {
    if (!group) return;
    this.group = group;
    this.range = group.extent;
    this.firstRow = 0;
    this.selected = undefined;
  }

  select(mark: Mark | undefined): void {
    if (!mark) return;
    if (this.model.groupOf(mark) !== this.group) this.open(this.model.groupOf(mark));
    this.selected = mark;
    const row = this.group.rows.indexOf(this.model.rowOf(mark));
    this.firstRow = Math.min(row, Math.max(this.firstRow, row - ROWS_SHOWN + 1));
    const [from, to] = this.range;
    if (mark.at > to || (mark.until ?? mark.at) < from) this.#show(mark.at - (to - from) / 2, to - from);
  }

  /** Selects a mark and frames the activity around it, since most of a trial is waiting. */
  reveal(mark: Mark | undefined): void {
    if (!mark) return;
    this.select(mark);
    const times = this.group.rows.flatMap(({marks}) => marks.map(({at}) => at)).sort((a, b) => a - b);
    let first = times.indexOf(mark.at);
    let last = first;
    while (times[first]! - (times[first - 1] ?? -Infinity) < PAUSE_MS) first--;
    while ((times[last + 1] ?? Infinity) - times[last]! < PAUSE_MS) last++;
    const from = Math.min(times[first]!, this.model.markOf(mark.beatenBy)?.at ?? Infinity);
    const width = times[last]! - from;
    const margin = Math.max(100, width * 0.15);
    // A check stands alone after a wait, and means little without what came before it.
    if (mark.kind === 'check') this.showAll();
    else this.#show(from - margin, width + 2 * margin);
  }

  stepMark(by: number): void {
    const {marks} = this.selected ? this.model.rowOf(this.selected) : this.rows[0]!;
    const index = this.selected ? marks.indexOf(this.selected) + by : 0;
    this.select(marks[clamp(index, 0, marks.length - 1)]);
  }

  stepRow(by: number): void {
    if (!this.selected) return this.stepMark(0);
    const {rows} = this.group;
    const row = rows[rows.indexOf(this.model.rowOf(this.selected)) + by];
    this.select(row && nearest(row.marks, this.selected.at));
  }

  stepGroup(by: number): void {
    const groups = this.model.groups.filter(({rows}) => rows.length > 0);
    this.open(groups[groups.indexOf(this.group) + by]);
  }

  turnPage(by: number): void {
    this.firstRow = clamp(this.firstRow + by * ROWS_SHOWN, 0, Math.max(0, this.group.rows.length - ROWS_SHOWN));
  }

  /** Around the selected mark, if that is in view. */
  zoom(factor: number): void {
    const [from, to] = this.range;
    const at = this.selected?.at ?? NaN;
    const width = Math.max(NARROWEST_MS, (to - from) / factor);
    this.#show((at >= from && at <= to ? at : (from + to) / 2) - width / 2, width);
  }

  showAll(): void {
    this.range = this.group.extent;
  }

  #show(from: number, width: number): void {
    const [first, last] = this.group.extent;
    if (width >= last - first) return this.showAll();
    const start = clamp(from, first, last - width);
    this.range = [start, start + width];
  }
}

function clamp(value: number, least: number, most: number): number {
  return Math.min(most, Math.max(least, value));
}
