import {expect, it} from 'vitest';
import {Budget, defaultBudgetMs} from '../../../../src/run/stress/plans/budget.js';

function started(totalMs: number, parts = 1) {
  const clock = {now: 1_000_000};
  const budget = new Budget(totalMs, () => clock.now);
  clock.now += 60_000;
  budget.beginTarget(parts);
  const from = clock.now;
  return (seconds: number) => {
    clock.now = from + 1000 * seconds;
    return budget;
  };
}
const allowed = (budget: Budget, isFailing = false) =>
  (['scenario', 'field', 'depth'] as const).filter((priority) => budget.mayBegin(priority, isFailing));

it('is five minutes where values are derived, and none with --vary', () => {
  expect(defaultBudgetMs([{vary: ['a=1,2']}, {vary: []}])).toBe(300_000);
  expect(defaultBudgetMs([{vary: ['a=1,2']}])).toBe(Infinity);
});

it('counts from the first target, and keeps its end for the first trial of each scenario', () => {
  const at = started(300_000);
  expect(at(0).leftMs).toBe(300_000);
  expect(allowed(at(269))).toEqual(['scenario', 'field', 'depth']);
  expect(allowed(at(250), true)).toEqual(['scenario']);
  expect(allowed(at(271))).toEqual(['scenario']);
  expect([at(284).mayContinue('depth'), at(286).mayContinue('depth')]).toEqual([true, false]);
  expect(allowed(at(300))).toEqual([]);
});

it("cuts a target's depth at the end of its share, and not its breadth", () => {
  const at = started(300_000, 2);
  expect(allowed(at(140))).toEqual(['scenario', 'field']);
  expect([at(225).hasRoomForTarget, at(226).hasRoomForTarget]).toEqual([true, false]);
});

it('never runs out with no bound', () => {
  const budget = started(Infinity, 3)(1e6);
  expect(allowed(budget, true)).toHaveLength(3);
  expect([budget.hasRoomForTarget, budget.hasRoomForValue, budget.mayContinue('depth')]).toEqual([true, true, true]);
});
