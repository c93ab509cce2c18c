import {nameOf} from '../../../model/object.js';
import {showDuration} from '../../../model/words.js';
import type {Assessment} from '../../../judge/end-state/assess.js';
import {symptomOf} from '../../../judge/end-state/failure.js';
import {isInStatus} from '../../../judge/end-state/topmost.js';
import type {Trial} from './trial.js';

/** The trials that have gone quiet in the wrong state, and what is known of their symptoms. */
export class Suspects {
  readonly #waiting = new Set<Trial>();
  readonly #shown = new Set<string>();
  readonly #shownEarly = new Set<string>();
  readonly #confirmed = new Set<string>();

  constructor(private readonly show: (text: string) => void) {}

  get anyWaiting(): boolean {
    return this.#waiting.size > 0;
  }

  /** Whether any trial has missed its timeout. */
  get anyOverdue(): boolean {
    return this.#shown.size > 0;
  }

  note(trial: Trial, isWaiting: boolean): void {
    if (isWaiting) this.#waiting.add(trial);
    else this.#waiting.delete(trial);
  }

  /** Shows the first trial that misses its timeout with each symptom. */
  announce(trial: Trial, assessment: Assessment, lookingAgain: string): void {
    this.#showOnce(this.#shown, trial, assessment, lookingAgain);
  }

  /** Shows a wrong child before the timeout. A late status is not shown, since many come on a timer. */
  announceEarly(trial: Trial, assessment: Assessment): void {
    if (assessment.differences.every(isInStatus) || assessment.doubt) return;
    const idle = showDuration(1000 * Math.floor(trial.idleMs / 1000));
    this.#showOnce(this.#shownEarly, trial, assessment, `Nothing has changed for ${idle}. It may yet be put right.`);
  }

  confirm(assessment: Assessment): void {
    this.#confirmed.add(symptomOf(assessment));
  }

  /** A symptom that has outlasted one second look needs no other. */
  isConfirmed(assessment: Assessment): boolean {
    return this.#confirmed.has(symptomOf(assessment));
  }

  #showOnce(shown: Set<string>, {tree}: Trial, assessment: Assessment, more: string): void {
    const symptom = symptomOf(assessment);
    if (shown.has(symptom)) return;
    shown.add(symptom);
    this.show(`Suspect (${tree.trial?.scenario ?? 'a fresh object'}): ${describe(assessment)}. ${more}`);
  }
}

function describe({unfinished, differences, unrepaired = [], leftovers: [leftover] = []}: Assessment): string {
  const [topmost] = [...unrepaired, ...differences];
  if (topmost && !(unfinished && topmost.segments[0] === 'status')) {
    const how =
      topmost.type === 'value'
        ? `differs in ${topmost.path}`
        : topmost.type === 'missing'
          ? 'is missing'
          : 'is left over';
    return `${topmost.objectKey} ${how}`;
  }
  if (unfinished) return `on ${nameOf(unfinished.member.object)}, ${unfinished.status.message}`;
  return leftover ? `${nameOf(leftover.object)} is still there` : 'it is not as expected';
}
