import {nameOf} from '../history/object.js';
import type {Change} from './change.js';

/** Looks in one tree for a metadata-only change and a child's change that an outage has left in no known order. */
export class HiddenRollout {
  #label?: Change;
  #roll?: Change;
  #askedAt = -Infinity;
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
    if (earliest(change) - this.#askedAt > this.windowMs) this.#roll = change;
  }

  /** Any other input that may have come first explains the child's change. */
  noteAsk(change: Change): void {
    this.#askedAt = change.at;
    if (this.#roll && earliest(change) <= this.#roll.at) this.#roll = undefined;
  }

  #moveOn(change: Change): void {
    if (this.#roll && earliest(change) > this.#roll.at) this.#standing = this.doubt;
  }
}

function earliest({since, at}: Change): number {
  return since ?? at;
}
