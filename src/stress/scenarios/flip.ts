import {create, pause, reach, react, settle, update, type Step} from '../step.js';
import type {Spec} from '../values/spec.js';
import {NOTHING_VARIES, type Scenario} from './scenario.js';

export const flip = (a: Spec, b: Spec, gap: Step[]): Step[] => [
  create(a),
  settle(),
  update(b),
  ...gap,
  update(a),
  settle(),
];

export const flipScenario: Scenario = {
  name: 'flip',
  summary: 'A→B→A in both directions, at several gaps from none to settled',
  plan({base, variants, reactionMs, random}) {
    const [first, ...others] = variants;
    if (!first) return NOTHING_VARIES;
    // A race lies before the controller's first write, or just after it, or somewhere in a slow reconcile.
    const gaps = (): Step[][] => [
      [],
      [pause(random.between(5, 40))],
      [pause(random.between(60, 200) + Math.round(reactionMs / 400) * 100)],
      [react()],
      [react(), pause(random.between(20, 120))],
    ];
    return [
      ...[...gaps(), [settle()]].map((gap) => flip(base, first, gap)),
      ...[...gaps(), [reach()]].map((gap) => flip(first, base, gap)),
      ...others.flatMap((other) => [flip(base, other, [reach()]), flip(other, base, random.pick(gaps()))]),
    ];
  },
};
