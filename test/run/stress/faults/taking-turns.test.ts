import {setImmediate as tick} from 'node:timers/promises';
import {expect, it} from 'vitest';
import {Restarts} from '../../../../src/run/stress/trials/restarts.js';

it("lets a relist come only after a restart's verdict, and one kind's after another's", async () => {
  const undecided = new Set<unknown>(['under way']);
  const restarts = new Restarts({
    clock: {now: () => 1e6, sleep: () => tick()},
    trials: {undecided, allowRestarts: () => {}, blockRestarts: (trial: unknown) => undecided.add(trial)},
    scheduler: {leave: () => {}},
    pace: {},
    copies: {lastWriteAt: 0},
    freezeReferences: () => Promise.resolve(),
    timeoutMs: 1000,
  } as any);
  const trials = ['relist pods', 'relist pods', 'relist secrets', undefined].map((repair): any => ({repair, tree: {}}));
  const permits = trials.map((trial) => restarts.permit(trial, trial.repair));
  const permittedSoon = async () => {
    for (let count = 0; count < 10; count++) await tick();
    return [...restarts.permitted].map(({repair}: any) => repair);
  };

  const turns = [];
  for (let turn = 0; turn < 3; turn++) {
    expect(await permittedSoon()).toEqual([]);
    undecided.clear();
    turns.push(await permittedSoon());
    for (const trial of [...restarts.permitted]) restarts.finish(trial);
  }
  expect(turns).toEqual([[undefined], ['relist pods', 'relist pods'], ['relist secrets']]);
  await Promise.all(permits);
});
