import {celEnvironment, summaryOf} from './expect/cel.js';

const HINTS: Array<[RegExp, string]> = [
  [/^Unknown variable/, 'the variables are self, children and inputs'],
  [/^has\(\) invalid argument/, 'has() takes a path of fields with no index; after an index, write .?field.hasValue()'],
];

/** Why an `expect` rule is not valid CEL, or undefined if it is. */
export function expressionProblem(rule: string): string | undefined {
  const {valid, type, error} = celEnvironment().check(rule);
  if (valid)
    return type === 'bool' || type === 'dyn' ? undefined : `it must give true or false, but its type is ${type}`;
  const problem = summaryOf(error);
  const hint = HINTS.find(([pattern]) => pattern.test(problem))?.[1];
  return hint === undefined ? problem : `${problem} (${hint})`;
}
