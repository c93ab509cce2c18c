import type {ASTNode} from '@marcbachmann/cel-js';

/** The macros that give a name to each item of a list. */
export const LOOPS = new Set(['all', 'exists', 'exists_one', 'map', 'filter']);

export function operandsOf(node: ASTNode): ASTNode[] {
  if (node.op === 'value' || node.op === 'id') return [];
  return [node.args].flat(3).filter((operand) => typeof operand !== 'string');
}
