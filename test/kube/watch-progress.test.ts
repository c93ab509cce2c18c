import {afterEach, beforeEach, expect, test, vi} from 'vitest';
import {WatchProgress} from '../../src/kube/watch-progress.js';

beforeEach(() => vi.useFakeTimers({now: 0}));
afterEach(() => vi.useRealTimers());

function start() {
  const hooks = {onResumed: vi.fn(), reconnect: vi.fn()};
  return {progress: new WatchProgress(hooks, () => Date.now()), ...hooks};
}

test('an outage lasts until the watch reaches the checkpoint, and the events up to there are late', () => {
  const {progress, onResumed} = start();
  vi.setSystemTime(5000);
  progress.onVersion('3');
  progress.onFailure('down', false);
  vi.setSystemTime(9000);
  progress.setCheckpoint(progress.requestVersion(), '7');
  progress.onOpen('3');
  progress.onVersion('6');
  expect(progress.outage()).toEqual({since: 4000, reason: 'down'});
  expect([progress.lateSince('7'), progress.lateSince('8')]).toEqual([5000, undefined]);
  progress.onVersion('7');
  expect([progress.outage(), progress.currentAt, onResumed.mock.calls]).toEqual([undefined, 9000, [[5000]]]);
});

test('a quiet type catches up with a whole watch that has no event', () => {
  const {progress, onResumed} = start();
  vi.setSystemTime(60_000);
  progress.onFailure('silent', true);
  progress.setCheckpoint(progress.requestVersion(), '7');
  progress.onCompleted(true);
  expect(progress.outage()).toEqual({since: 0, reason: 'silent'});
  progress.onCompleted(false);
  expect([progress.outage(), onResumed.mock.calls]).toEqual([undefined, [[0]]]);
});

test('a watch that is slow to open is an outage', () => {
  const {progress} = start();
  progress.onOpening();
  vi.setSystemTime(999);
  expect(progress.outage()).toBeUndefined();
  vi.setSystemTime(1000);
  expect(progress.outage()).toEqual({since: 0, reason: 'The server has not answered.'});
});

test('a checkpoint confirms only the calls that came before it was requested', async () => {
  const {progress, reconnect} = start();
  const early = progress.confirm();
  const request = progress.requestVersion();
  const late = progress.confirm();
  expect(reconnect).toHaveBeenCalledTimes(1);
  progress.setCheckpoint(request, '7');
  progress.onOpen('7');
  expect(reconnect).toHaveBeenCalledTimes(2);
  vi.advanceTimersByTime(10_000);
  expect([await early, await late]).toEqual([undefined, {since: 0, reason: 'The watch did not catch up within 10s.'}]);
});
