import {isContent, type Edit} from '../history/diff.js';
import {nameOf} from '../history/object.js';
import type {Change} from './change.js';
import {isInput} from './world.js';
import {likelyWriter} from './writer.js';

/** Looks in one tree for a metadata-only change and a child's change that an outage has left in no known order. */
export class HiddenRollout {
  #label?: Change;
  #roll?: Change;
  #askedAt = -Infinity;
  #answered = false;
  /** From an earlier outage, so nothing that is still to be heard can explain it. */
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
    // A silence is dated from the last thing heard, so it always seems to begin just after the last answer.
    const spent = this.#answered && change.since !== undefined;
    const explained = !spent && earliest(change) - this.#askedAt <= this.windowMs;
    if (!explained && this.doubt === undefined) this.#roll = change;
  }

  /** Any other input that may have come first explains the child's change. */
  noteAsk(change: Change): void {
    [this.#askedAt, this.#answered] = [change.at, false];
    if (this.#roll && earliest(change) <= this.#roll.at) this.#roll = undefined;
  }

  /** The controller was heard, in time, to have done what was asked. */
  noteAnswer(): void {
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
    // A removal leaves no owner, so it is put down to whoever had set the label.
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
