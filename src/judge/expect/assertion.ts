import {EvaluationError, type ParseResult} from '@marcbachmann/cel-js';
import {celObject, parseCel, summaryOf} from './cel.js';
import {fieldReadBy, type Origin} from './origins.js';
import {Reads} from './reads.js';
import type {Scope} from './scope.js';

const MISSING = new Set(['no_such_key', 'index_out_of_bounds']);

/** Why an expression has no answer. */
export interface Problem {
  /** What went wrong, and what to change. */
  message: string;
  /** The field or list item that it read and that is not there, if that is in the target or an input. */
  missing?: Origin;
}

/** One `expect` expression, ready to run. */
export interface Assertion {
  evaluate(scope: Scope): boolean | Problem;
  /** Absent if the expression does not parse. */
  reads?: Reads;
}

/** It never throws: a recording may hold an expression that was not validated. */
export function compileAssertion(expression: string): Assertion {
  try {
    const run = parseCel(expression);
    return {reads: new Reads(run.ast), evaluate: (scope) => evaluate(run, scope)};
  } catch (error) {
    return {evaluate: () => problemOf(error)};
  }
}

function evaluate(run: ParseResult, {self, children, inputs}: Scope): boolean | Problem {
  try {
    const result: unknown = run({
      self: celObject(self),
      children: children.map(celObject),
      inputs: inputs.map(celObject),
    });
    if (typeof result === 'boolean') return result;
    return {message: 'its result is not true or false. Compare the value with something'};
  } catch (error) {
    return {...problemOf(error), missing: isMissingKey(error) ? fieldReadBy(error.node, run.ast) : undefined};
  }
}

function isMissingKey(error: unknown): error is EvaluationError {
  return error instanceof EvaluationError && MISSING.has(error.code);
}

function problemOf(error: unknown): Problem {
  const summary = summaryOf(error);
  if (isMissingKey(error)) {
    const advice = `Fix the name if it is misspelt. Otherwise guard it: "has(FIELD) && ..." if the field is required, "!has(FIELD) || ..." if it is optional, and test c.kind before a child's other fields`;
    return {message: `${summary}. ${advice}`};
  }
  const message = summary.includes('Redacted')
    ? "it reads a Secret's value, which is redacted. Test only that the key exists, or that the values in two Secrets are equal"
    : `${summary}. Fix the expression; int() and string() convert between types`;
  return {message};
}
