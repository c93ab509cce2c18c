import {basename} from 'node:path';
import type {History} from '../../model/history.js';
import {nameOf, type KubeObject} from '../../model/object.js';
import {showList} from '../../model/words.js';
import type {Budget} from './plans/budget.js';
import type {Outline} from './outline.js';
import {located, originOf} from './subject/origin.js';
import type {Unjudged} from './trials/unjudged.js';

const MOST_NAMED = 10;

interface Turns {
  outlines: Outline[];
  /** The user named none of them, so one sample of a kind can stand for another that can't be judged. */
  areSamples: boolean;
  budget: Budget;
  history: History;
  /** Says why if the target can't be judged. */
  stress(outline: Outline): Promise<Unjudged | undefined>;
}

/** Stresses each target in turn, while the budget lasts. */
export async function stressInTurn(turns: Turns): Promise<void> {
  const {outlines, areSamples, budget, history} = turns;
  const judgedKinds = new Set<string>();
  const unjudged: Array<Unjudged & {kind: string}> = [];
  const untried: Outline[] = [];
  try {
    const waiting = [...outlines];
    for (let outline = waiting.shift(); outline; outline = waiting.shift()) {
      if (!budget.hasRoomForTarget) {
        untried.push(outline);
        continue;
      }
      // A folder can hold dozens of samples, and equal parts would leave each with too little.
      budget.beginTarget(Math.min(waiting.length + 1, areSamples ? 2 : Infinity));
      const {type, object} = outline.subject.target;
      const why = await turns.stress(outline);
      // Another sample of the kind takes its place.
      const other =
        areSamples && why !== undefined
          ? waiting.findIndex(({subject}) => subject.target.type.resource === type.resource)
          : -1;
      if (other > 0) waiting.unshift(...waiting.splice(other, 1));
      if (why === undefined) judgedKinds.add(type.resource);
      else
        unjudged.push({
          ...why,
          kind: type.resource,
          message: outlines.length > 1 ? located(object, why.message) : why.message,
        });
    }
  } finally {
    for (const {kind, message, lackedTime} of unjudged) {
      const isCovered = areSamples && (lackedTime ? judgedKinds.size > 0 : judgedKinds.has(kind));
      history.append({type: 'limit', message, inconclusive: !isCovered});
    }
  }
  if (untried.length === 0) return;
  const names = showList(
    untried.map(({subject}) => labelOf(subject.target.object)),
    MOST_NAMED,
  );
  const message = `The budget had no time for ${names}. Raise --budget, or name one as the target.`;
  history.append({type: 'limit', message, inconclusive: !areSamples});
}

/** Samples in a folder often share a name. */
function labelOf(object: KubeObject): string {
  const file = originOf(object)?.file;
  return file === undefined ? nameOf(object) : `${nameOf(object)} (${basename(file)})`;
}
