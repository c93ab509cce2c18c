import {create, pause, update, wait, type Step} from '../plans/step.js';
import type {Spec} from '../values/spec.js';
import {NOTHING_VARIES, type Scenario} from './scenario.js';

const flip = (a: Spec, b: Spec, gap: Step[]): Step[] => [
  create(a),
  wait('settled'),
  update(b),
  ...gap,
  update(a),
  wait('settled'),
];

export const flipScenario: Scenario = {
  name: 'flip',
  summary: 'A→B→A in both directions, at several gaps from none to settled',
  triesEachField: true,
  plan({base, variants, reactionMs, random}) {
    const [first, ...others] = variants;
    if (!first) return NOTHING_VARIES;
    // A race lies before the controller's first write, or just after it, or somewhere in a slow reconcile.
    const gaps = (): Step[][] => [
      [],
      [pause(random.between(5, 40))],
      [pause(random.between(60, 200) + Math.round(reactionMs / 400) * 100)],
      [wait('reaction')],
      [wait('reaction'), pause(random.between(20, 120))],
    ];
    return [
      ...[[wait('settled')], ...gaps()].map((gap) => flip(base, first, gap)),
      ...[...gaps(), [wait('converged')]].map((gap) => flip(first, base, gap)),
      ...others.flatMap((other) => [flip(base, other, [wait('converged')]), flip(other, base, random.pick(gaps()))]),
    ];
  },
};
