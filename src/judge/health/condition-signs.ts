import type {Json, JsonMap} from '../../model/object.js';
import {isTrue, showCondition} from '../conditions.js';
import type {Meaning, Sign} from './sign.js';
import {BUSY, ESSENTIAL, FAILED, hasAny, isNegated, NEWS, OUTCOMES, PAUSED, STEPS, wordsOf, WORRYING} from './words.js';

const MAIN = ['Ready', 'Available', 'Reconciled', 'Synced'];
/** A part that is switched off is not ready, and need not be. */
const SWITCHED_OFF = /disabled|skipped|not.?(?:enabled|configured|required|requested|applicable|used)/i;
const FINISHED = /available|complete|succe|finished|ready|running|deployed/i;

/** What a list of conditions says. The main condition's sign comes first. */
export function signsOfConditions(conditions: JsonMap[], path: string): Sign[] {
  const main = MAIN.map((type) => conditions.find((each) => each.type === type)).find(Boolean);
  return [...(main ? [main] : []), ...conditions.filter((each) => each !== main)].flatMap((condition) => {
    const meaning = condition === main ? meaningOfMain(main) : meaningOf(condition, main);
    return meaning ? {meaning, message: showCondition(condition), path} : [];
  });
}

function meaningOfMain(main: JsonMap): Meaning {
  if (!isTrue(main)) return 'progressing';
  return tellsOfFailure(main) ? 'doubtful' : 'healthy';
}

function meaningOf(condition: JsonMap, main: JsonMap | undefined): Meaning | undefined {
  const type = textOf(condition.type);
  const words = wordsOf(type);
  const [first = '', last = ''] = [words[0], words.at(-1)];
  if (first === 'no' || last === 'warning' || (last === 'available' && hasAny(words, NEWS))) return undefined;
  if (type === 'Progressing') return meaningOfProgressing(condition, main);
  if (first === 'invalid' || FAILED.has(last) || (isNegated(words) && ESSENTIAL.has(last)))
    return isTrue(condition) ? 'stalled' : undefined;
  if (hasAny(words, FAILED, WORRYING, PAUSED) || BUSY.has(last) || last === 'progress')
    return isTrue(condition) ? 'doubtful' : undefined;
  if (isTrue(condition)) return ESSENTIAL.has(last) || OUTCOMES.has(last) ? 'healthy' : undefined;
  return meaningOfUnmet(condition, last, main);
}

/** For a condition that is false or unknown, and whose type ends in the word `last`. */
function meaningOfUnmet(condition: JsonMap, last: string, main: JsonMap | undefined): Meaning | undefined {
  if (SWITCHED_OFF.test(textOf(condition.reason))) return undefined;
  const isFalse = ['False', 'false', false].includes(condition.status as string);
  if (!isFalse) return !main && hasAny([last], ESSENTIAL, OUTCOMES, STEPS) ? 'doubtful' : undefined;
  // Beside Ready, a part that is not available may be one that this object has no use for.
  if (ESSENTIAL.has(last)) return main?.type === 'Ready' && last === 'available' ? 'doubtful' : 'progressing';
  if (OUTCOMES.has(last) || STEPS.has(last)) return !main && tellsOfFailure(condition) ? 'progressing' : 'doubtful';
  return tellsOfFailure(condition) ? 'doubtful' : undefined;
}

function meaningOfProgressing(condition: JsonMap, main: JsonMap | undefined): Meaning | undefined {
  const reason = textOf(condition.reason);
  if (tellsOfFailure(condition)) return 'stalled';
  if (condition.status === 'Unknown') return 'doubtful';
  if (!isTrue(condition) || FINISHED.test(reason)) return undefined;
  if (!main) return 'progressing';
  // Next to Ready or Available it often stays true for ever, as a Deployment's does, so only its reason tells.
  return reason === '' ? undefined : 'doubtful';
}

function tellsOfFailure({reason}: JsonMap): boolean {
  const words = wordsOf(textOf(reason));
  return hasAny(words, FAILED, WORRYING) && !isNegated(words);
}

function textOf(value: Json | undefined): string {
  return typeof value === 'string' ? value : '';
}
