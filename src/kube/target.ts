import {UserError} from '../model/user-error.js';
import type {ResourceType} from './cluster.js';
import type {Discovery} from './discovery.js';

/** One object, or with no name, every object of a type. */
export interface Target {
  type: ResourceType;
  name?: string;
  /** From a manifest. Otherwise it is in the run's namespace. */
  namespace?: string;
}

/** kubectl's two forms: `TYPE/NAME…` and `TYPE[,TYPE…] [NAME…]`. Repeats are dropped. */
export function parseTargets(args: string[], discovery: Pick<Discovery, 'resolve'>): Target[] {
  const [first, ...names] = args;
  if (first === undefined) return [];
  const targets = args.some((arg) => arg.includes('/'))
    ? args.map((arg) => parsePair(arg, discovery))
    : parseTypes(first, discovery).flatMap((type): Target[] =>
        names.length === 0 ? [{type}] : names.map((name) => ({type, name: checkedName(name)})),
      );
  return [...new Map(targets.map((target) => [`${target.type.resource}/${target.name ?? ''}`, target])).values()];
}

function parsePair(arg: string, discovery: Pick<Discovery, 'resolve'>): Target {
  const [type, name, ...extra] = arg.split('/');
  if (name === undefined) {
    throw new UserError(`"${arg}" cannot be mixed with TYPE/NAME targets. Write each as TYPE/NAME, like deploy/web.`);
  }
  if (!type || !name || extra.length > 0 || arg.includes(',')) {
    throw new UserError(`"${arg}" is not a target. Write TYPE/NAME, like deploy/web, with spaces between targets.`);
  }
  return {type: discovery.resolve(type), name: checkedName(name)};
}

function parseTypes(list: string, discovery: Pick<Discovery, 'resolve'>): ResourceType[] {
  const names = list.split(',').filter(Boolean);
  if (names.length === 0)
    throw new UserError(`"${list}" names no resource type. Write one, like deploy or deploy/web.`);
  return names.map((name) => discovery.resolve(name));
}

/** In a URL path, these names would address the collection or its parent instead of an object. */
function checkedName(name: string): string {
  if (['', '.', '..'].includes(name)) throw new UserError(`"${name}" is not an object's name.`);
  return name;
}
