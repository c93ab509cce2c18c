import type {z} from 'zod';
import {keysAt, problemsOf, unknownKey, type KeyAdvice, type Problem} from '../../files/schema-problems.js';
import {formatPath} from '../../model/path.js';
import {configSchema} from './schema.js';

const SYNONYMS = new Map([
  ['filename', 'files'],
  ['manifests', 'files'],
  ['noShrink', 'shrink'],
]);

/** What zod found wrong with a reconcile.yaml, or with the options of a library function. */
export function optionProblems(error: z.ZodError, schema: z.ZodType, data: unknown): Problem[] {
  const advice: KeyAdvice = (key, path) => {
    if (key === 'token' && schema === configSchema)
      return 'a token does not belong in this file. Use a kubeconfig, or --token';
    const unknown = `unknown key "${key}"${path.length > 0 ? ` in ${formatPath(path)}` : ''}`;
    if (keysAt(schema, []).includes(key)) return `${unknown}. It belongs at the top level`;
    if (keysAt(schema, ['intent']).includes(key)) return `${unknown}. It belongs directly under intent`;
    return unknownKey(key, path, keysAt(schema, path), SYNONYMS.get(key));
  };
  return error.issues.flatMap((issue) => problemsOf(issue, data, schema, advice));
}
