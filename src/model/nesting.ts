import {createHash} from 'node:crypto';

/** Whether objects and lists are nested more than `levels` deep. It looks no deeper than that. */
export function isDeeperThan(levels: number, value: unknown): boolean {
  if (typeof value !== 'object' || value === null) return false;
  if (levels === 0) return true;
  if (Array.isArray(value)) return value.some((item) => isDeeperThan(levels - 1, item));
  for (const key in value) if (isDeeperThan(levels - 1, (value as Record<string, unknown>)[key])) return true;
  return false;
}

/** A copy with a digest in place of whatever is nested more than `levels` deep, so that a change there still shows. */
export function prunedTo(levels: number, value: unknown): unknown {
  if (typeof value !== 'object' || value === null) return value;
  if (levels === 0) return `<too deep:${digestOf(value)}>`;
  if (Array.isArray(value)) return value.map((item) => prunedTo(levels - 1, item));
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, prunedTo(levels - 1, item)]));
}

/** Without recursion: the API server stores 10,000 levels, which overflow the stack of JSON.stringify. */
function digestOf(root: object): string {
  const hash = createHash('sha256');
  const queue: unknown[] = [root];
  for (const value of queue) {
    const isCollection = typeof value === 'object' && value !== null;
    hash.update(`${JSON.stringify(isCollection ? Object.keys(value) : value)}\n`);
    if (isCollection) for (const item of Object.values(value)) queue.push(item);
  }
  return hash.digest('hex').slice(0, 16);
}
