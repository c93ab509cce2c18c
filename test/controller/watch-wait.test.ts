import {expect, it} from 'vitest';
import {awaitWatch} from '../../src/controller/watch-wait.js';

it('waits at each start for a watch on the kind, but only once for a controller that opens none', async () => {
  const watched = new Set(['secrets']);
  const awaited = awaitWatch({watched: () => watched}, ['widgets']);
  expect(await awaited(0)).toMatch(/to watch widgets/);
  watched.add('widgets');
  expect(await awaited(60_000)).toBeUndefined();
  watched.clear();
  expect(await awaited(0)).toMatch(/to watch widgets/);
  expect([await awaited(60_000), await awaited(0)]).toEqual([undefined, undefined]);
});
