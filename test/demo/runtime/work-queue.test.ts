import {afterEach, beforeEach, expect, test, vi} from 'vitest';
import {WorkQueue} from '../../../src/demo/runtime/work-queue.js';

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

function queueOf(...keys: string[]) {
  const queue = new WorkQueue();
  for (const key of keys) queue.add(key);
  return queue;
}

test('a key added many times is handed out once, and closing releases idle workers', async () => {
  const queue = queueOf('a', 'b', 'a');
  const taken = [queue.take(), queue.take(), queue.take()];
  queue.done('a');
  queue.close();
  expect(await Promise.all(taken)).toEqual(['a', 'b', undefined]);
});

test('a key added while a worker holds it waits for that worker, and holds up no other', async () => {
  const queue = queueOf('a');
  await queue.take();
  queue.add('a');
  queue.add('b');
  expect(await queue.take()).toBe('b');
  const next = queue.take();
  expect(await Promise.race([next, Promise.resolve('still held')])).toBe('still held');
  queue.done('a');
  expect(await next).toBe('a');
});

test('retries back off until the key is forgotten', async () => {
  const queue = queueOf();
  const delayOfRetry = async () => {
    const start = Date.now();
    queue.retry('a');
    vi.runAllTimers();
    queue.done((await queue.take())!);
    return Date.now() - start;
  };
  expect([await delayOfRetry(), await delayOfRetry(), await delayOfRetry()]).toEqual([5, 10, 20]);
  queue.forget('a');
  expect(await delayOfRetry()).toBe(5);
});

test('a key keeps only its earliest timer', async () => {
  const queue = queueOf();
  for (const delay of [500, 100, 900]) queue.addAfter('a', delay);
  vi.advanceTimersByTime(100);
  expect(vi.getTimerCount()).toBe(0);
  expect(await queue.take()).toBe('a');
});
