import type {Address} from './write.js';

export function keyOf({resource, namespace = '', name = ''}: Address): string {
  return `${resource}/${namespace}/${name}`;
}
