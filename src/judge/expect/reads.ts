import type {ASTNode} from '@marcbachmann/cel-js';
import {isMap, nameOf, type KubeObject} from '../../model/object.js';
import {formatPath, valueAt, type Path} from '../../model/path.js';
import {showList, showValue} from '../../model/words.js';
import {isOwnedByController} from '../writer.js';
import type {Origin} from './origins.js';
import type {Scope} from './scope.js';
import {LOOPS, operandsOf} from './syntax.js';

const VALUES_SHOWN = 8;
const OBJECTS_NAMED = 8;

type Variable = keyof Scope;
/** The names in an expression that stand for a whole object, with the variable that the object comes from. */
type ObjectNames = ReadonlyMap<string, Variable>;

/** Fields by their names, such as `Widget spec.size`. */
export type Fields = Map<string, Origin>;

/** What an expression reads, as far as its text shows. */
export class Reads {
  /** Its field names and string literals. */
  readonly #words = new Set<string>();
  readonly #fields: Array<{variable: Variable; path: Path}> = [];
  readonly #lists = new Set<'children' | 'inputs'>();

  constructor(ast: ASTNode) {
    this.#visit(ast, new Map([['self', 'self']]));
  }

  /** The values that it reads in these objects, a line each. */
  valuesIn(scope: Scope): string[] {
    const lines = this.#fields.flatMap(({variable, path}) => {
      const show = (object: KubeObject): string => `${formatPath(path)} is ${showValue(valueAt(object, path))}`;
      if (variable === 'self') return `self.${show(scope.self)}`;
      if (path[0] === 'kind' || formatPath(path) === 'metadata.name') return [];
      const named = scope[variable].filter(({kind}) => this.#words.has(kind));
      const objects = named.length > 0 ? named : scope[variable].filter((each) => valueAt(each, path) !== undefined);
      return objects.map((object) => `${nameOf(object)}: ${show(object)}`);
    });
    const own = (line: string): number => Number(!line.startsWith('self.'));
    return [
      ...[...new Set(lines)].sort((a, b) => own(a) - own(b)).slice(0, VALUES_SHOWN),
      ...[...this.#lists].map(
        (list) => `${list}: ${showList(scope[list].map(nameOf).sort(), OBJECTS_NAMED) || 'none'}`,
      ),
    ];
  }

  /** The fields of the target and the inputs that it names and that stress could remove. The controller's own are left out. */
  removableFieldsIn({self, inputs}: Scope): Fields {
    const under = (value: unknown, path: Path): Path[] => {
      const inner = Array.isArray(value) ? [...value.entries()] : isMap(value) ? Object.entries(value) : [];
      const isNamed = this.#words.has(String(path.findLast((key) => typeof key === 'string')));
      return [...(isNamed ? [path] : []), ...inner.flatMap(([key, each]) => under(each, [...path, key]))];
    };
    const fields: Fields = new Map();
    for (const object of [self, ...inputs]) {
      const {kind, status, metadata, ...content} = object;
      const {labels, annotations} = metadata;
      const variable = object === self ? 'self' : 'inputs';
      for (const path of under({...content, metadata: {labels, annotations}}, []))
        if (!isOwnedByController(object, path)) fields.set(`${kind} ${formatPath(path)}`, {variable, path});
    }
    return fields;
  }

  #visit(node: ASTNode, names: ObjectNames): void {
    const {root, path} = selectionOf(node);
    for (const key of path) this.#words.add(String(key));
    if (root.op === 'value') {
      if (typeof root.args === 'string') this.#words.add(root.args);
    } else if (root.op === 'id') {
      const variable = names.get(root.args);
      if (variable && path.length > 0) this.#fields.push({variable, path});
      if (root.args === 'children' || root.args === 'inputs') this.#lists.add(root.args);
    } else {
      const inner = root.op === 'rcall' && LOOPS.has(root.args[0]) ? namesInLoop(root.args, names) : names;
      for (const operand of operandsOf(root)) this.#visit(operand, inner);
    }
  }
}

/** Splits `c.spec.ports[0].port` into `c` and the path from it. */
function selectionOf(node: ASTNode, path: Path = []): {root: ASTNode; path: Path} {
  if (node.op === '.' || node.op === '.?') return selectionOf(node.args[0], [node.args[1], ...path]);
  if (node.op !== '[]' && node.op !== '[?]') return {root: node, path};
  const [operand, {op, args: key}] = node.args;
  if (op !== 'value' || (typeof key !== 'string' && typeof key !== 'bigint')) return {root: node, path};
  return selectionOf(operand, [typeof key === 'string' ? key : Number(key), ...path]);
}

function namesInLoop([, receiver, [item]]: [string, ASTNode, ASTNode[]], names: ObjectNames): ObjectNames {
  let list = receiver;
  while (list.op === 'rcall' && list.args[0] === 'filter') list = list.args[1];
  if (item?.op !== 'id' || list.op !== 'id') return names;
  return list.args === 'children' || list.args === 'inputs' ? new Map([...names, [item.args, list.args]]) : names;
}
