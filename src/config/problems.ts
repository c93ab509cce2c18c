import {z} from 'zod';
import {formatPath, valueAt, type Path} from '../history/path.js';
import {nearest} from './nearest.js';
import {configSchema} from './schema.js';

export interface Problem {
  path: Path;
  message: string;
}

const TYPES: Record<string, string> = {
  string: 'text',
  number: 'a number',
  int: 'a whole number',
  boolean: 'true or false',
  array: 'a list',
  object: 'a map',
};
const SYNONYMS = new Map([
  ['filename', 'files'],
  ['manifests', 'files'],
  ['noShrink', 'shrink'],
]);

/** zod's issue in our words. */
export function problemsOf(issue: z.core.$ZodIssue, data: unknown, above: Path = []): Problem[] {
  const path = [...above, ...(issue.path as Path)];
  const say = (words: string): Problem[] => [{path, message: `${formatPath(path)} ${words}`}];
  switch (issue.code) {
    case 'unrecognized_keys':
      return issue.keys.map((key) => ({path: [...path, key], message: unknownKey(key, path)}));
    case 'invalid_type':
      return say(wrongType([issue.expected], path, data));
    case 'invalid_value':
      return say(`must be one of ${issue.values.join(', ')}`);
    case 'invalid_union': {
      const meant = issue.errors.find((branch) => typesWanted(branch).length === 0);
      return meant
        ? meant.flatMap((inner) => problemsOf(inner, data, path))
        : say(wrongType(issue.errors.flatMap(typesWanted), path, data));
    }
    default:
      return say(issue.message);
  }
}

/** Empty unless the value was of another type altogether than this branch of a union takes. */
function typesWanted([issue]: z.core.$ZodIssue[]): string[] {
  if (!issue || issue.path.length > 0) return [];
  if (issue.code === 'invalid_type') return [issue.expected];
  const inner = issue.code === 'invalid_union' ? issue.errors.map(typesWanted) : [];
  return inner.every((types) => types.length > 0) ? inner.flat() : [];
}

function wrongType(types: string[], path: Path, data: unknown): string {
  const wanted = types.map((type) => TYPES[type] ?? type).join(' or ');
  const value = valueAt(data, path);
  if (value === undefined) return `is missing. Give it ${wanted}`;
  if (/time(out)?$|period$/i.test(String(path.at(-1)))) return 'must be a duration with a unit, as in 30s';
  if (value === null) return `is empty. Give it ${wanted}, or remove it`;
  const hint = types.includes('string') && typeof value !== 'object' ? '. Put it in quotes' : '';
  return `must be ${wanted}, not ${TYPES[Array.isArray(value) ? 'array' : typeof value]}${hint}`;
}

function unknownKey(key: string, path: Path): string {
  if (key === 'token') return 'a token does not belong in this file. Use a kubeconfig, or --token';
  const keys = keysAt(configSchema, path);
  const unknown = `unknown key "${key}"${path.length > 0 ? ` in ${formatPath(path)}` : ''}`;
  if (keysAt(configSchema, []).includes(key)) return `${unknown}. It belongs at the top level`;
  if (keysAt(configSchema, ['intent']).includes(key)) return `${unknown}. It belongs directly under intent`;
  const near = nearest(SYNONYMS.get(key) ?? key, keys);
  return `${unknown}. ${near ? `Did you mean "${near}"?` : `The keys are ${keys.join(', ')}`}`;
}

function keysAt(schema: unknown, path: Path): string[] {
  const [head, ...rest] = path;
  if (schema instanceof z.ZodOptional) return keysAt(schema.unwrap(), path);
  if (schema instanceof z.ZodUnion) return schema.options.flatMap((option) => keysAt(option, path));
  if (schema instanceof z.ZodArray) return typeof head === 'number' ? keysAt(schema.element, rest) : [];
  if (!(schema instanceof z.ZodObject)) return [];
  return head === undefined ? Object.keys(schema.shape) : keysAt(schema.shape[head], rest);
}
