import type {Progress} from '../report/progress.js';
import {calibrate} from './calibrate.js';
import {Canary} from './lab/canary.js';
import type {Lab} from './lab/lab.js';
import {References} from './lab/references.js';
import {perform} from './perform.js';
import type {Plan} from './plan.js';
import {Random} from './random.js';
import {rehearseCreates} from './rehearse.js';
import type {Step} from './step.js';

/** How long an empty namespace is given to receive whatever the cluster puts in one. */
const AMBIENT_MS = 300;

/** Makes the references, then runs the trials of every scenario. */
export async function experiment(lab: Lab, plan: Plan, progress: Progress): Promise<void> {
  const {history, observer} = lab.parts;
  const {base, seed} = plan;
  const empty = lab.newCopy();
  observer.empty = empty;
  await empty.makeNamespace();
  await rehearseCreates(empty, [base, ...plan.variants]);
  await lab.sleep(AMBIENT_MS);

  progress.update('Making fresh objects to compare with');
  for (const {name} of plan.scenarios) history.append({type: 'scenario', name});
  const canary = new Canary(lab, base);
  const references = new References(lab, canary, base);
  const calibration = await calibrate(lab, references, base, plan.variants);
  if (!calibration) return references.freeze();

  const queue = plan.scenarios.flatMap(({name, plan: trialsOf}): Array<{name: string; steps: Step[]}> => {
    const trials = trialsOf({base, ...calibration, reactionMs: lab.pace.reactionMs, random: new Random(seed, name)});
    if (typeof trials !== 'string') return trials.map((steps) => ({name, steps}));
    history.append({type: 'scenario', name, skipped: trials});
    return [];
  });
  const total = queue.length;
  let done = 0;
  const show = (): void => progress.update(`Trials: ${done} done, ${total - done} left`);
  const work = async (): Promise<void> => {
    for (let next = queue.shift(); next; next = queue.shift()) {
      await perform({lab, canary, references}, next.name, next.steps);
      done++;
      show();
    }
  };
  show();
  await Promise.all(Array.from({length: lab.serial ? 1 : Math.min(plan.parallel ?? total, total)}, work));
  await references.freeze();
}
