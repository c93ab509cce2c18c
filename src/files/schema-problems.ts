import {z} from 'zod';
import {nearest} from '../model/nearest.js';
import {formatPath, valueAt, type Path} from '../model/path.js';

export interface Problem {
  path: Path;
  message: string;
}

/** What to say of an unknown key, where the nearest known one would be the wrong advice. */
export type KeyAdvice = (key: string, path: Path) => string | undefined;

const TYPES: Record<string, string> = {
  string: 'text',
  number: 'a number',
  int: 'a whole number',
  boolean: 'true or false',
  array: 'a list',
  object: 'a map',
  record: 'a map',
};
const DURATION_KEY = /time(out)?$|period$|^(budget|pause|by|for)$/i;

/** zod's issue in our words. */
export function problemsOf(issue: z.core.$ZodIssue, data: unknown, schema: z.ZodType, advice?: KeyAdvice): Problem[] {
  const path = issue.path as Path;
  const say = (words: string): Problem[] => [{path, message: `${formatPath(path)} ${words}`}];
  switch (issue.code) {
    case 'unrecognized_keys':
      return issue.keys.map((key) => ({
        path: [...path, key],
        message: advice?.(key, path) ?? unknownKey(key, path, keysAt(schema, path)),
      }));
    case 'invalid_type':
      return say(wrongType([issue.expected], path, data));
    case 'invalid_value':
      return say(`must be ${issue.values.length > 1 ? 'one of ' : ''}${issue.values.join(', ')}`);
    case 'invalid_union': {
      if ('options' in issue && issue.options) return say(`must be one of ${issue.options.join(', ')}`);
      const meant = issue.errors.find((branch) => typesWanted(branch).length === 0);
      return meant
        ? meant.flatMap((inner) => problemsOf({...inner, path: [...path, ...inner.path]}, data, schema, advice))
        : say(wrongType(issue.errors.flatMap(typesWanted), path, data));
    }
    default:
      return say(issue.message);
  }
}

export function versionProblem(version: unknown, current: number): string | undefined {
  if (version === current) return undefined;
  if (version === undefined) return `version is missing. Add "version: ${current}"`;
  return typeof version === 'number' && version > current
    ? `this file is version ${version}, and this kubectl-reconcile reads only version ${current}. Upgrade it`
    : `version must be the number ${current}`;
}

export function unknownKey(key: string, path: Path, keys: string[], meant = key): string {
  const near = nearest(meant, keys);
  const where = path.length > 0 ? ` in ${formatPath(path)}` : '';
  return `unknown key "${key}"${where}. ${near ? `Did you mean "${near}"?` : `The keys are ${keys.join(', ')}`}`;
}

export function keysAt(schema: unknown, path: Path): string[] {
  const [head, ...rest] = path;
  if (schema instanceof z.ZodOptional) return keysAt(schema.unwrap(), path);
  if (schema instanceof z.ZodUnion) return [...new Set(schema.options.flatMap((option) => keysAt(option, path)))];
  if (schema instanceof z.ZodArray) return typeof head === 'number' ? keysAt(schema.element, rest) : [];
  if (!(schema instanceof z.ZodObject)) return [];
  return head === undefined ? Object.keys(schema.shape) : keysAt(schema.shape[head], rest);
}

/** Empty unless the value was of another type altogether than this branch of a union takes. */
function typesWanted([issue]: z.core.$ZodIssue[]): string[] {
  if (!issue || issue.path.length > 0) return [];
  if (issue.code === 'invalid_type') return [issue.expected];
  const inner = issue.code === 'invalid_union' ? issue.errors.map(typesWanted) : [];
  return inner.every((types) => types.length > 0) ? inner.flat() : [];
}

function wrongType(types: string[], path: Path, data: unknown): string {
  const wanted = [...new Set(types.map((type) => TYPES[type] ?? type))].join(' or ');
  const value = valueAt(data, path);
  if (value === undefined) return `is missing. Give it ${wanted}`;
  if (DURATION_KEY.test(String(path.at(-1)))) return 'must be a duration with a unit, as in 30s';
  if (value === null)
    return `is empty. Give it ${wanted}${types.includes('record') ? ', such as {}' : ', or remove it'}`;
  const hint = types.includes('string') && typeof value !== 'object' ? '. Put it in quotes' : '';
  return `must be ${wanted}, not ${TYPES[Array.isArray(value) ? 'array' : typeof value]}${hint}`;
}
