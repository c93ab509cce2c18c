import {isContent, type Edit} from '../model/diff.js';
import {nameOf} from '../model/object.js';
import type {Change} from './change.js';
import {isInput} from './object-store.js';
import {likelyWriter} from './writer.js';

/** Looks in one tree for a metadata-only change and a child's change that an outage has left in no known order. */
export class HiddenRollout {
  #label?: Change;
  #roll?: Change;
  #askedAt = -Infinity;
  #answered = false;
  /** The doubt from an earlier outage, which no later event can resolve. */
  #standing?: string;

  /** `windowMs`: how long after a cause its effect may come. */
  constructor(private readonly windowMs: number) {}

  get doubt(): string | undefined {
    const [label, roll] = [this.#label, this.#roll];
    if (this.#standing !== undefined || !label || !roll) return this.#standing;
    const late = label.since !== undefined || roll.since !== undefined;
    const mayFollow = earliest(label) <= roll.at && earliest(roll) <= label.at + this.windowMs;
    return late && mayFollow
      ? `${nameOf(roll.after)} and the metadata of ${nameOf(label.after)} both changed around an outage, so a metadata-rollout can't be ruled out. Change a label while watching, or run kubectl reconcile-stress.`
      : undefined;
  }

  noteLabel(change: Change): void {
    this.#moveOn(change);
    this.#label = change;
  }

  noteRoll(change: Change): void {
    this.#moveOn(change);
    // An outage is dated from the last event received, so it always seems to start just after the controller's last
    // response.
    const spent = this.#answered && change.since !== undefined;
    const explained = !spent && earliest(change) - this.#askedAt <= this.windowMs;
    if (!explained && this.doubt === undefined) this.#roll = change;
  }

  /** Any other input that may have come first explains the child's change. */
  noteInput(change: Change): void {
    [this.#askedAt, this.#answered] = [change.at, false];
    if (this.#roll && earliest(change) <= this.#roll.at) this.#roll = undefined;
  }

  /** The controller's response to the last input was seen on time. */
  noteResponse(): void {
    this.#answered = true;
  }

  #moveOn(change: Change): void {
    if (this.#roll && earliest(change) > this.#roll.at) this.#standing = this.doubt;
  }
}

export function isLabel({segments: [top, field]}: Edit): boolean {
  return top === 'metadata' && (field === 'labels' || field === 'annotations');
}

/** The list after a gap shows many changes as one, so a label from outside may come with the controller's own writes. */
export function holdsLabel(change: Change): boolean {
  const {since, member, before, after, edits} = change;
  if (since === undefined || !before || member.role === 'child' || isContent(change.class)) return false;
  return edits.filter(isLabel).some((edit) => {
    // A removed label has no field manager, so the removal is attributed to whoever had set it.
    const writer =
      edit.after === undefined
        ? likelyWriter(after, before, [{...edit, after: edit.before}])
        : likelyWriter(before, after, [edit]);
    return isInput({...change, edits: [edit], class: 'metadata-only', writer});
  });
}

function earliest({since, at}: Change): number {
  return since ?? at;
}
