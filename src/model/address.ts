import type {Address} from './write.js';

export function keyOf({resource, namespace = '', name = ''}: Address): string {
  return `${resource}/${namespace}/${name}`;
}

/** For namespaces or names, either of which may be unknown. */
export function mayBeSame(one: string | undefined, other: string | undefined): boolean {
  return one === undefined || other === undefined || one === other;
}
