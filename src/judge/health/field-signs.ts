import {isMap, type Json, type JsonMap} from '../../model/object.js';
import {showValue} from '../../model/words.js';
import type {Meaning, Sign} from './sign.js';
import {
  ACHIEVED,
  BUSY,
  FAILED,
  GOOD_FLAGS,
  hasAny,
  isNegated,
  NEWS,
  PAUSED,
  SUMMARIES,
  UNFINISHED,
  WANTED,
  WELL,
  wordsOf,
  WORRYING,
} from './words.js';

export const ERROR_FIELDS = ['error', 'errorMessage', 'failureMessage'];
const MOST_WORDS = 8;
const NOTHING = /^(?:|none|null|nil|false|ok|0)$/i;

/** What the fields of one map say, other than its conditions. `spec` may have the counts that they should reach. */
export function signsOfFields(fields: JsonMap, path: string, spec: JsonMap = {}): Sign[] {
  return Object.entries(fields).flatMap(([key, value]) => {
    const words = wordsOf(key);
    const wanted = typeof value === 'number' ? wantedCount(words, [spec, fields]) : undefined;
    const meaning = wanted === undefined ? meaningOf(key, words, value) : meaningOfCount(Number(value), wanted);
    if (!meaning) return [];
    const message = `${path}.${key} is ${showValue(value)}${wanted === undefined ? '' : `, of ${wanted}`}`;
    return {meaning, message, path: `${path}.${key}`, isOfPart: words.length > 1 && isSummary(words)};
  });
}

function meaningOf(key: string, words: string[], value: Json | undefined): Meaning | undefined {
  if (ERROR_FIELDS.includes(key) && typeof value === 'string') return value === '' ? undefined : 'stalled';
  const meaning = meaningOfValue(words, value);
  if (words.length === 1) return meaning;
  // `lastBackupStatus` is about the past, and `backupPhase` about a part.
  if (words[0] === 'last') return meaning && meaning !== 'healthy' ? 'doubtful' : undefined;
  return meaning === 'progressing' ? 'doubtful' : meaning;
}

function meaningOfValue(key: string[], value: Json | undefined): Meaning | undefined {
  if (typeof value === 'string' && isSummary(key)) return meaningOfSummary(wordsOf(value));
  if (hasAny(key, FAILED) || hasAny(key, PAUSED) || /^(?:err|errors|failures|abort|aborted)$/.test(key[0] ?? ''))
    return isSet(value) && !/^(?:time|timestamp|at|policy|limit|threshold)$/.test(key.at(-1) ?? '')
      ? 'doubtful'
      : undefined;
  if (typeof value === 'string' && key.join() === 'message')
    return FAILED.has(wordsOf(value)[0] ?? '') ? 'doubtful' : undefined;
  if (typeof value === 'number' && value > 0 && isNegated(key) && hasAny(key, GOOD_FLAGS)) return 'doubtful';
  if (!hasAny(key, GOOD_FLAGS) || isNegated(key) || hasAny(key, NEWS)) return undefined;
  if (value === true || value === 'True' || value === 'true') return 'healthy';
  if (value === false || value === 'False' || value === 'false')
    return key[0] === 'ready' || key[0] === 'healthy' ? 'progressing' : 'doubtful';
  const [, have, want] = /^(\d+)\/(\d+)$/.exec(typeof value === 'string' ? value : '') ?? [];
  return have === undefined ? undefined : meaningOfCount(Number(have), Number(want));
}

export function isSummary(key: string[]): boolean {
  return SUMMARIES.has(key.at(-1) ?? '');
}

function meaningOfSummary(words: string[]): Meaning | undefined {
  const [only, last = ''] = [words.length === 1 ? words[0] : undefined, words.at(-1)];
  if (words.length > MOST_WORDS) return FAILED.has(words[0] ?? '') ? 'doubtful' : undefined;
  if (isNegated(words))
    return words.join('') === 'notready' ? 'progressing' : hasAny(words, FAILED) ? undefined : 'doubtful';
  if (FAILED.has(last) || only === 'red') return 'stalled';
  if (only !== undefined && BUSY.has(only)) return 'progressing';
  const isUnderWay = words.some((word) => word.endsWith('ing') && !WELL.has(word));
  if (isUnderWay || hasAny(words, FAILED, WORRYING, UNFINISHED, PAUSED)) return 'doubtful';
  return hasAny(words, WELL) ? 'healthy' : undefined;
}

/** For `readyReplicas`, the `replicas` or `desiredReplicas` in the first of these maps that has one. */
function wantedCount(key: string[], maps: JsonMap[]): number | undefined {
  if (!hasAny(key, ACHIEVED)) return undefined;
  const noun = key.filter((word) => !ACHIEVED.has(word)).join();
  const isWanted = (words: string[]): boolean => words.filter((word) => !WANTED.has(word)).join() === noun;
  const counts = maps.flatMap((map) => Object.entries(map).filter(([other]) => isWanted(wordsOf(other))));
  return counts.map(([, value]) => value).find((value) => typeof value === 'number');
}

function meaningOfCount(have: number, wanted: number): Meaning | undefined {
  if (have !== wanted) return 'doubtful';
  return wanted > 0 ? 'healthy' : undefined;
}

function isSet(value: Json | undefined): boolean {
  if (typeof value === 'string') return !NOTHING.test(value);
  return Array.isArray(value) || isMap(value) ? Object.values(value).some(isSet) : Boolean(value);
}
