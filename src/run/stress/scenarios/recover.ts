import {create, update, wait} from '../plans/step.js';
import type {Unstartable} from '../values/unstartable-specs.js';
import type {Scenario} from './scenario.js';

/** A trial that stays stuck waits out the timeout, and holds up restarts meanwhile. */
const MOST_TRIALS = 5;

export const recoverScenario: Scenario = {
  name: 'recover',
  summary: 'sets an image, request or node selector with which Pods cannot start, then goes back',
  needs: ['sandbox'],
  plan({base, unstartable, survey: {podImages}}) {
    if (podImages.length === 0) return 'it has no Pod that keeps running';
    const trials = inOrder(unstartable, podImages)
      .slice(0, MOST_TRIALS)
      .map(({spec}) => [
        create(base),
        wait('converged'),
        update(spec),
        wait('pod-stuck'),
        update(base),
        wait('settled'),
      ]);
    return trials.length > 0
      ? trials
      : "no field that can be updated looks like a Pod's image, requests or node selector";
  },
};

/** An image that a Pod is seen to have comes first, and one that none has comes last. Each way of failing gets a turn. */
function inOrder(all: Unstartable[], podImages: string[]): Unstartable[] {
  const rankOf = ({replaces}: Unstartable): number => {
    if (replaces === undefined) return 1;
    return podImages.some((image) => image.includes(replaces)) ? 0 : 2;
  };
  const ranked = all.toSorted((a, b) => rankOf(a) - rankOf(b));
  const turnOf = (one: Unstartable): number =>
    rankOf(one) === 2 ? all.length : ranked.filter(({by}) => by === one.by).indexOf(one);
  return ranked.toSorted((a, b) => turnOf(a) - turnOf(b));
}
