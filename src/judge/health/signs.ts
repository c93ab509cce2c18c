import {isMap, type Json, type JsonMap, type KubeObject} from '../../model/object.js';
import {valueAt} from '../../model/path.js';
import {conditionsOf} from '../conditions.js';
import {signsOfConditions} from './condition-signs.js';
import {ERROR_FIELDS, isSummary, signsOfFields} from './field-signs.js';
import type {Sign} from './sign.js';
import {hasAny, NOT_THE_PRESENT, RUNS_ONCE, wordsOf} from './words.js';

const DEEPEST = 3;
const REFUSES =
  /not (?:supported|allowed|permitted)|unsupported|immutable|(?:cannot|can't|may not) be (?:changed|updated|modified|decreased|reduced|shrunk)/i;
/** A status that quotes the API server's refusal shows that the controller did try the change. */
const FROM_THE_SERVER = /" is (?:invalid|forbidden): /;

/** Every sign in a custom status, those at its top first. */
export function signsIn(object: KubeObject): Sign[] {
  const {status, spec} = object;
  if (!isMap(status)) return [];
  const own = signsOf(status, 'status', isMap(spec) ? spec : {});
  // A part that is well says little of a whole whose own phase is an unknown word.
  const hasUnknownPhase = Object.entries(status).some(
    ([key, value]) => typeof value === 'string' && isSummary([key]) && !own.some(({path}) => path === `status.${key}`),
  );
  const parts = [...partsOf(status, 'status', DEEPEST)].flatMap(([part, path]) =>
    signsOf(part, path).flatMap((sign): Sign[] => {
      const isCondition = sign.path.endsWith('.conditions');
      const message = isCondition ? `in ${path}, ${sign.message}` : sign.message;
      if (sign.meaning === 'healthy') return hasUnknownPhase ? [] : [{...sign, message}];
      // Where the parts' conditions are all that there is, as on a Gateway API route, they speak for the whole.
      return [{...sign, message, meaning: isCondition && own.length === 0 ? sign.meaning : 'doubtful'}];
    }),
  );
  return [...own, ...parts, ...staleParts(object, status)].map((sign) => unlessStillRunning(sign, object));
}

/** Where a status says that the controller will not make a change, as opposed to having failed to. */
export function refusalIn(object: KubeObject): string | undefined {
  const conditions = signsOfConditions(conditionsOf(object), '').filter(({meaning}) => meaning !== 'healthy');
  const texts = ERROR_FIELDS.map((field) => valueAt(object, ['status', field]));
  return [...conditions.map(({message}) => message), ...texts].find(
    (text): text is string => typeof text === 'string' && REFUSES.test(text) && !FROM_THE_SERVER.test(text),
  );
}

function unlessStillRunning(sign: Sign, {kind}: KubeObject): Sign {
  const isRunning = sign.meaning === 'healthy' && /^\S+ is "running"$/i.test(sign.message);
  return isRunning && RUNS_ONCE.has(wordsOf(kind).at(-1) ?? '') ? {...sign, meaning: 'doubtful'} : sign;
}

function signsOf(fields: JsonMap, path: string, spec?: JsonMap): Sign[] {
  const signs = [
    ...signsOfConditions(conditionsIn(fields), `${path}.conditions`),
    ...signsOfFields(fields, path, spec),
  ];
  const saysHealthy = signs.some(({meaning}) => meaning === 'healthy');
  return signs.map((sign) =>
    saysHealthy && sign.isOfPart && sign.meaning === 'stalled' ? {...sign, meaning: 'doubtful'} : sign,
  );
}

function conditionsIn({conditions}: JsonMap): JsonMap[] {
  if (isMap(conditions))
    return Object.entries(conditions).flatMap(([type, each]) => (isMap(each) ? {type, ...each} : []));
  return Array.isArray(conditions) ? conditions.filter(isMap) : [];
}

/** Gateway API gives each parent's conditions the route's generation. */
function staleParts({metadata: {generation = 0}}: KubeObject, status: JsonMap): Sign[] {
  return [...partsOf(status, 'status', 1)].flatMap(([part, path]): Sign[] => {
    const seen = conditionsIn(part).flatMap(({observedGeneration: each}) => (typeof each === 'number' ? each : []));
    if (seen.length === 0 || Math.max(...seen) >= generation) return [];
    const message = `${path} describes generation ${Math.max(...seen)}, but the generation is ${generation}`;
    return [{meaning: 'doubtful', message, path}];
  });
}

function* partsOf(fields: JsonMap, path: string, depth: number): Generator<[JsonMap, string], void> {
  if (depth === 0) return;
  for (const [key, value] of Object.entries(fields)) {
    if (typeof value !== 'object' || key === 'conditions') continue;
    const words = wordsOf(key);
    if ((words[0] === 'last' && words[1] !== 'operation') || hasAny(words, NOT_THE_PRESENT)) continue;
    const items: Array<[Json, string]> = Array.isArray(value)
      ? value.map((item, index) => [item, `${path}.${key}[${index}]`])
      : [[value, `${path}.${key}`]];
    for (const [item, itemPath] of items) {
      if (!isMap(item)) continue;
      yield [item, itemPath];
      yield* partsOf(item, itemPath, depth - 1);
    }
  }
}
