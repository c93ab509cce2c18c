import {pathTo} from '../cleanup/inventory.js';
import {nameOf, refOf, uidOf, type Json} from '../history/object.js';
import {formatPath, withValue} from '../history/path.js';
import type {Drift} from '../history/trial.js';
import {isDeclared} from '../judge/fields.js';
import {hasCode} from '../kube/api-error.js';
import type {Bench} from './bench.js';
import {Skipped} from './lab/skipped.js';
import type {Trial} from './lab/trial.js';
import {waitFor} from './lab/wait.js';
import {editedValue, findChild, type Child, type ChildEdit} from './survey/children.js';
import {mergePatch, type Spec} from './values/spec.js';

/** Deletes or edits a child, and sees what it takes to have it repaired. */
export async function driftAndRepair(
  bench: Bench,
  trial: Trial,
  child: Child,
  edit: ChildEdit | undefined,
  timeoutMs: number,
): Promise<void> {
  const {lab, canary, references, restarts} = bench;
  const {copy} = trial;
  const spec = copy.spec as Spec;
  const enforced = await tamper(bench, trial, child, edit);
  const prompts: Record<Drift['after'], () => Promise<void>> = {
    wait: async () => {},
    poke: async () => {
      await lab.stage.enter(trial);
      const {target} = copy.subject;
      await trial.act('poke', `annotate ${nameOf(target.object)}`, () => copy.annotate(copy.pathOf(target)));
    },
    restart: async () => {
      await restarts.permit(trial);
      await lab.stage.enter(trial, restarts.offline);
      await trial.act('restart', 'restart the controller', () => lab.leaveMode(trial));
    },
  };
  const ladder: Array<Drift['after']> = lab.parts.rig.controller ? ['wait', 'poke', 'restart'] : ['wait', 'poke'];
  for (const after of ladder) {
    await prompts[after]();
    const drift = {child: child.key, path: edit && formatPath(edit.path), after};
    const expected = (): ReturnType<typeof references.expectation> => ({...references.expectation(spec), drift});
    const isLast = after === ladder.at(-1);
    // A warning needn't wait out the timeout three times. An error always has it, once the last thing has been tried.
    const patient = after === 'wait' || (isLast && enforced);
    const wait = {expected, rest: true, confirm: () => references.addFurther(spec).then(() => {})};
    const briefMs = Math.min(timeoutMs, 2 * lab.pace.quietMs);
    if (await waitFor(lab, canary, trial, {...wait, timeoutMs: patient ? timeoutMs : briefMs, tentative: true})) return;
    const repaired = !trial.assess(expected()).unrepaired;
    // It was put back, but something else is wrong; or there is nothing left to try.
    if (repaired || isLast)
      return void (await waitFor(lab, canary, trial, {...wait, timeoutMs: repaired ? timeoutMs : 0}));
  }
}

/** Whether leaving it so would be an error. */
async function tamper({lab}: Bench, trial: Trial, child: Child, edit: ChildEdit | undefined): Promise<boolean> {
  const {copy} = trial;
  const live = findChild(child, copy);
  if (!live) throw new Skipped(`there is no ${child.key} to act on`);
  const {object} = live;
  await lab.stage.enter(trial, undefined, true);
  if (!edit) {
    await trial.act('drift', `once it has settled, delete ${nameOf(object)}`, () => copy.delete(pathTo(live)), true);
    await lab.until(() => copy.live.get(uidOf(object))?.object !== object, lab.timeoutMs, 5);
    return true;
  }
  const edited = withValue(object, edit.path, editedValue(object, edit));
  const body = mergePatch(object as unknown as Json, edited as unknown as Json);
  if (body === undefined) throw new Skipped(`${child.key} already has the value to edit in`);
  try {
    const text = `once it has settled, edit ${formatPath(edit.path)} in ${nameOf(object)}`;
    await trial.act('drift', text, () => copy.write('PATCH', pathTo(live), {body}), true);
  } catch (error) {
    if (hasCode(error, 400, 403, 422)) throw new Skipped(`the server refuses an edit to ${child.key}`);
    throw error;
  }
  return isDeclared(refOf(object), edit.path, lab.parts.settings.intent?.enforced);
}
