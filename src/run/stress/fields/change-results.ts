import type {NewEntry} from '../../../model/entry.js';
import {nameOf} from '../../../model/object.js';
import type {FieldTried} from '../../../model/trial.js';
import {showCount, showList} from '../../../model/words.js';
import {specWith, type Change} from '../values/change.js';
import type {AllFields} from '../values/derive.js';
import type {Spec} from '../values/spec.js';

const NO_TIME = 'the budget had no time for it';
const MOST_NAMED = 8;

/** What became of each change. */
export class ChangeResults {
  readonly #given = new Set<Change>();
  readonly #created = new Set<Change>();
  readonly #updated = new Set<Change>();
  readonly #dropped = new Map<Change, string>();

  constructor(
    private readonly base: Spec,
    private readonly all: AllFields,
  ) {}

  /** A fresh object is being made with it. */
  noteGiven(changes: Change[]): void {
    for (const change of changes) this.#given.add(change);
  }

  /** A fresh object with it became healthy. */
  noteCreated(changes: Change[]): void {
    for (const change of changes) this.#created.add(change);
  }

  /** An object was updated with it, and compared with fresh ones. */
  noteUpdated(changes: Change[]): void {
    for (const change of changes) this.#updated.add(change);
  }

  drop(change: Change, reason: string): void {
    this.#dropped.set(change, reason);
  }

  /** Drops the doubtful changes that have been on a fresh object and are yet to be used in an update. Gives their fields. */
  dropDoubtful(reason: string): string[] {
    const doubtful = [...this.#given].filter(
      (change) => change.isDoubtful && this.isUsable(change) && !this.#updated.has(change),
    );
    for (const change of doubtful) this.drop(change, reason);
    return [...new Set(doubtful.map(({field}) => this.base.nameOf(field)))];
  }

  /** Whether neither it nor anything that it needs has been dropped. */
  isUsable(change: Change): boolean {
    return [change, ...change.needs].every((each) => !this.#dropped.has(each));
  }

  /** For the history: each field's result, unless it is among those `reported`, and how many fields were tried. */
  entries(reported: ReadonlySet<string>): NewEntry[] {
    const {base, all} = this;
    const entries = new Map<string, FieldTried>();
    for (const change of all.changes) {
      const field = base.nameOf(change.field);
      const reason = this.#whyLeftOut(change);
      if (reason === undefined ? reported.has(field) : change.isFurther && !this.#dropped.has(change)) continue;
      const outcome = reason === undefined ? 'varied' : 'left-out';
      const first = reason === undefined ? [base.show(change.field)] : [];
      const entry = entries.get(`${field} ${reason}`) ?? {type: 'field', field, outcome, values: first, reason};
      entry.values.push(specWith(base, [change], [change]).show(change.field));
      entries.set(`${field} ${reason}`, entry);
    }
    const countOf = (changes: Iterable<Change>): number =>
      new Set([...changes].flatMap(({countsFor}) => countsFor ?? [])).size;
    const counts = {
      target: nameOf(base.subject.target.object),
      inSchema: all.names.length,
      tried: countOf([...this.#created, ...this.#updated, ...this.#dropped.keys()]),
      updated: countOf(this.#updated),
    };
    return [...entries.values(), {type: 'field-counts', ...counts}, ...this.#budgetNotes()];
  }

  #whyLeftOut(change: Change): string | undefined {
    if (this.#updated.has(change)) return undefined;
    const need = change.needs.find((each) => this.#dropped.has(each));
    return (
      this.#dropped.get(change) ?? (need ? `it needs ${this.base.nameOf(need.field)}, which was left out` : NO_TIME)
    );
  }

  #budgetNotes(): NewEntry[] {
    const cut = this.all.changes.filter((change) => this.#whyLeftOut(change) === NO_TIME);
    if (cut.length === 0) return [];
    const untried = new Set(cut.flatMap(({field, isFurther}) => (isFurther ? [] : this.base.nameOf(field))));
    const first = untried.size > 0 ? `, with the first value of ${showList(untried, MOST_NAMED)}` : '';
    const of = `${cut.length} of ${showCount(this.all.changes.length, 'value')} for ${nameOf(this.base.subject.target.object)}`;
    return [{type: 'limit', message: `The budget left out ${of}${first}. Raise --budget, or pass --budget none.`}];
  }
}
