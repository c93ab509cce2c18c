import {Environment, EvaluationError, type ASTNode, type ParseResult} from '@marcbachmann/cel-js';
import {isMap, type KubeObject} from '../../model/object.js';
import {operandsOf} from './syntax.js';

const HIDDEN_TEXT = /<(?:redacted|withheld):[\da-f]+>/;
const SCALARS: Record<string, string> = {string: 'string', bigint: 'int', number: 'double', boolean: 'bool'};
const ARITHMETIC: Record<string, (left: number, right: number) => number> = {
  '+': (left, right) => left + right,
  '-': (left, right) => left - right,
  '*': (left, right) => left * right,
  '/': (left, right) => left / right,
};

/** Text with a hash in place of a Secret's value. As a plain string, it would make true assertions false. */
class Redacted {
  constructor(
    readonly hash: string,
    /** A Secret's own values are hashed differently from their copies in other objects. */
    readonly inSecret: boolean,
  ) {}
}

let environment: Environment | undefined;
const converted = new WeakMap<KubeObject, unknown>();

/** CEL as close to that of a CRD's validation rules as it can be without the schema. It is built on first use. */
export function celEnvironment(): Environment {
  return (environment ??= buildEnvironment());
}

export function parseCel(expression: string): ParseResult {
  const run = celEnvironment().parse(expression);
  if (run.check().valid) guardComparisons(run.ast);
  return run;
}

export function celObject(object: KubeObject): unknown {
  const value = converted.get(object) ?? celValue(object, object.kind === 'Secret');
  converted.set(object, value);
  return value;
}

/** The library's messages go on to quote the expression over several lines. */
export function summaryOf(error: unknown): string {
  return (error as Error).message.split('\n', 1).join();
}

function celValue(value: unknown, inSecret: boolean): unknown {
  if (Array.isArray(value)) return value.map((item) => celValue(item, inSecret));
  // The library can't read a plain object that has a key named "constructor".
  if (isMap(value))
    return new Map(
      Object.entries(value).flatMap(([key, inner]) => (inner === undefined ? [] : [[key, celValue(inner, inSecret)]])),
    );
  if (typeof value === 'string' && HIDDEN_TEXT.test(value)) return new Redacted(value, inSecret);
  return Number.isInteger(value) ? BigInt(value as number) : value;
}

function buildEnvironment(): Environment {
  const built = new Environment({enableOptionalTypes: true, homogeneousAggregateLiterals: false})
    .registerVariable('self', 'dyn')
    .registerVariable('children', 'list<dyn>')
    .registerVariable('inputs', 'list<dyn>')
    .registerType('Redacted', {ctor: Redacted, fields: {}})
    .registerOperator('Redacted == Redacted', (one: Redacted, other: Redacted) =>
      one.inSecret === other.inSecret ? one.hash === other.hash : refuse('Redacted == string'),
    )
    .registerOperator('Redacted == string', () => refuse('Redacted == string'))
    .registerOperator('Redacted in list', () => refuse('Redacted in list'))
    .registerFunction('string.charAt(int): string', (text: string, index: bigint) => [...text][Number(index)] ?? '')
    .registerFunction('string.replace(string, string): string', (text: string, from: string, to: string) =>
      text.replaceAll(from, () => to),
    );
  // The API server refuses these from the schema. Here they would be false, and the controller would get the blame.
  for (const type of ['int', 'double', 'bool'])
    built.registerOperator(`string == ${type}`, () => refuse(`string == ${type}`));
  // JSON writes the double 2.0 as 2, so a field of type number may arrive as an int.
  for (const [operator, apply] of Object.entries(ARITHMETIC)) {
    for (const signature of [`int ${operator} double: double`, `double ${operator} int: double`])
      built.registerOperator(signature, (left: unknown, right: unknown) => apply(Number(left), Number(right)));
  }
  return built;
}

/**
 * Inside maps and lists the library takes values of different types as unequal, without calling the operators above.
 * Its own operators can't be registered again, so this wraps the function that its type check puts on each node.
 */
function guardComparisons(node: ASTNode): void {
  operandsOf(node).forEach(guardComparisons);
  if (node.op !== '==' && node.op !== '!=' && node.op !== 'in') return;
  const checked = node as unknown as {handle: (...operands: unknown[]) => unknown};
  const {handle} = checked;
  checked.handle = (left, right, ...rest) => {
    const answer = node.op === 'in' ? isAmong(left, right) : areEqual(left, right);
    return typeof answer === 'string' ? refuse(answer) : handle(left, right, ...rest);
  };
}

/** True, false, or the comparison that has no answer. */
type Answer = boolean | string;

function isAmong(value: unknown, collection: unknown): Answer {
  // The library turns the keys of a map in the expression into strings, so their types say nothing.
  const keys = collection instanceof Map || value instanceof Redacted ? (entriesOf(collection)?.keys() ?? []) : [];
  const items: unknown[] = Array.isArray(collection) ? collection : [...keys];
  const answers = items.map((item) => areEqual(value, item));
  return answers.includes(true) || (answers.find((answer) => answer !== false) ?? false);
}

function areEqual(left: unknown, right: unknown): Answer {
  const [one, other] = [entriesOf(left), entriesOf(right)];
  if (one && other) {
    if (one.size !== other.size) return false;
    const answers = [...one].map(([key, value]) => other.has(key) && areEqual(value, other.get(key)));
    return !answers.includes(false) && (answers.find((answer) => answer !== true) ?? true);
  }
  if (left instanceof Redacted && right instanceof Redacted)
    return left.inSecret === right.inSecret ? left.hash === right.hash : 'Redacted == string';
  const types = [left, right].map((value) => (value instanceof Redacted ? 'Redacted' : SCALARS[typeof value]));
  const [first, second] = types;
  if (!first || !second) return left === right;
  if (first === second) return left === right;
  const text = ['Redacted', 'string'].find((type) => types.includes(type));
  if (text) return `${text} == ${first === text ? second : first}`;
  return !types.includes('bool') && Number(left) === Number(right);
}

/** A list's keys are its indexes. A map that is written in the expression is a plain object. */
function entriesOf(value: unknown): Map<unknown, unknown> | undefined {
  if (value instanceof Map) return value;
  if (Array.isArray(value)) return new Map(value.entries());
  return isMap(value) && value.constructor === Object ? new Map(Object.entries(value)) : undefined;
}

function refuse(operation: string): never {
  throw new EvaluationError(`no such overload: ${operation}`);
}
