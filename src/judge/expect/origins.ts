import type {ASTNode} from '@marcbachmann/cel-js';
import type {Path} from '../../model/path.js';
import {LOOPS, operandsOf} from './syntax.js';

/** A field of the target or of an input. `*` stands for any item of a list. */
export interface Origin {
  variable: 'self' | 'inputs';
  path: Path;
}

type Names = ReadonlyMap<string, Origin | undefined>;

const VARIABLES: Names = new Map([
  ['self', {variable: 'self', path: []}],
  ['inputs', {variable: 'inputs', path: []}],
]);

/** The field that `wanted`, a part of the expression, reads. Undefined for a child's field or a computed key. */
export function fieldReadBy(wanted: unknown, node: ASTNode, names = VARIABLES): Origin | undefined {
  if (node === wanted) {
    const origin = originOf(node, names);
    if (!origin || origin.path.at(-1) === '*') return undefined;
    return origin.variable === 'inputs' ? {...origin, path: origin.path.slice(1)} : origin;
  }
  const inner = namesInside(node, names);
  return operandsOf(node)
    .map((operand) => fieldReadBy(wanted, operand, node.op === 'rcall' && operand === node.args[1] ? names : inner))
    .find(Boolean);
}

function namesInside(node: ASTNode, names: Names): Names {
  if (node.op !== 'rcall') return names;
  const [method, receiver, [item, value]] = node.args;
  if (item?.op !== 'id' || !value) return names;
  if (method === 'bind') return new Map([...names, [item.args, originOf(value, names)]]);
  return LOOPS.has(method) ? new Map([...names, [item.args, under(originOf(receiver, names), '*')]]) : names;
}

function originOf(node: ASTNode, names: Names): Origin | undefined {
  if (node.op === 'id') return names.get(node.args);
  if (node.op === '.') return under(originOf(node.args[0], names), node.args[1]);
  if (node.op === 'rcall') return node.args[0] === 'filter' ? originOf(node.args[1], names) : undefined;
  if (node.op !== '[]') return undefined;
  const [operand, {op, args: key}] = node.args;
  if (op !== 'value') return undefined;
  // An index into a filtered list may be any item of the whole list.
  const index = operand.op === 'rcall' ? '*' : Number(key);
  return under(originOf(operand, names), typeof key === 'string' ? key : index);
}

function under(origin: Origin | undefined, key: string | number): Origin | undefined {
  return origin && {...origin, path: [...origin.path, key]};
}
