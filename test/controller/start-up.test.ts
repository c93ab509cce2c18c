import {EventEmitter} from 'node:events';
import {expect, test} from 'vitest';
import {routeOf} from '../../src/tap/route.js';
import {StartUp} from '../../src/controller/start-up.js';

const LEASE = '/apis/coordination.k8s.io/v1/namespaces/shop/leases/lock';

/** When a controller that makes these GETs, as [start, path, duration], counts as up. */
function upAt(requests: Array<[number, string, number?]>) {
  let now = 0;
  const startUp = new StartUp(() => now);
  const exchanges = requests.map(() => new EventEmitter());
  for (; now <= 60_000; now += 100) {
    requests.forEach(([start, path, duration = 0], index) => {
      if (now === start) startUp.note(routeOf('GET', path), exchanges[index]!);
      if (now === start + duration) exchanges[index]!.emit('close');
    });
    if (startUp.isUp()) return now;
  }
  return undefined;
}

const every = (ms: number, path: string) =>
  Array.from({length: 50}, (_, index): [number, string] => [index * ms, path]);

test('a silent controller is never up', () => {
  expect(upAt([])).toBeUndefined();
});

test('a slow list is waited for, and an open watch is not', () => {
  expect(
    upAt([
      [0, '/apis'],
      [1000, '/api/v1/pods', 2000],
      [3100, '/api/v1/pods?watch=1', Infinity],
    ]),
  ).toBe(3600);
});

test('polling does not hold it back', () => {
  expect(upAt(every(100, '/api/v1/pods'))).toBe(500);
});

test('a leader election is waited for, but not for ever', () => {
  expect(upAt([...every(2000, LEASE), [16_000, '/api/v1/pods']])).toBe(16_500);
  expect(upAt(every(2000, LEASE))).toBe(30_000);
});

test('a list that hangs is not waited for for ever', () => {
  expect(upAt([[0, '/api/v1/pods', Infinity]])).toBe(10_000);
});
