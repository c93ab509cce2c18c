import type {History} from '../../../model/history.js';
import {nameOf} from '../../../model/object.js';
import type {Settings} from '../../../model/settings.js';
import type {Write} from '../../../model/write.js';
import {aliased} from '../../../judge/end-state/normalise.js';
import type {Judge} from '../../../judge/judge.js';
import {until, type Clock} from '../../../process/clock.js';
import type {Tap} from '../../../tap/tap.js';
import type {Copies} from '../copies/copies.js';
import type {ReferencePool} from '../references/reference-pool.js';
import type {References} from '../trials/checks.js';
import {NORMAL, type TrialScheduler} from '../trials/trial-scheduler.js';
import type {Trials} from '../trials/trials.js';
import type {Spec} from '../values/spec.js';
import {childrenOf} from './children.js';
import {distinctWrites} from './writes.js';
import type {KnownWrite, Survey} from '../scenarios/scenario.js';
import {create, update, wait} from '../plans/step.js';

const UPDATES_SURVEYED = 3;
/** After the objects are right, how long a last write may yet take. */
const TRAILING_MS = 300;

interface SurveyDeps {
  clock: Clock;
  history: Pick<History, 'listen'>;
  judge: Pick<Judge, 'assessor'>;
  settings: Pick<Settings, 'timeoutMs' | 'intent'>;
  trials: Pick<Trials, 'open' | 'close'>;
  scheduler: Pick<TrialScheduler, 'enter'>;
  copies: Pick<Copies, 'isSerial' | 'types'>;
  pool: Pick<ReferencePool, 'snapshotsOf'>;
  references: Pick<References, 'expectation'>;
  tap?: Pick<Tap, 'watched'>;
}

/**
 * Finds what the controller makes, watches and writes. `findsWrites` costs a few trials of its own, which the user's plans
 * don't need, since they name their writes.
 */
export async function takeSurvey(
  deps: SurveyDeps,
  base: Spec,
  variants: Spec[],
  findsWrites: boolean,
): Promise<Survey> {
  const {judge, settings, copies, pool, tap} = deps;
  const objectsOf = (spec: Spec): ReturnType<typeof judge.assessor.reference>['objects'] =>
    judge.assessor.reference(pool.snapshotsOf(spec)).objects;
  const all = [base, ...variants].flatMap(objectsOf);
  const fixed = new Set(all.filter(({generated}) => !generated).map(({key}) => key.slice(key.indexOf(' ') + 1)));
  const effects = variants.map((spec) => judge.assessor.effects(pool.snapshotsOf(base), pool.snapshotsOf(spec)));
  // One update for each set of children that it touches.
  const touched = effects.map((each) =>
    [...new Set(each.map(({objectKey, type}) => `${objectKey} ${type}`))].sort().join(),
  );
  const updates = variants.filter(
    (_, index) => touched.indexOf(touched[index] ?? '') === index && (index === 0 || touched[index] !== ''),
  );

  const jobs: Array<() => Promise<unknown>> = [];
  const writes: KnownWrite[][] = [];
  let spared: string[] = [];
  if (base.subject.inputs.length > 0) jobs.push(async () => (spared = await madeByInputs(deps, base)));
  for (const [index, spec] of (tap && findsWrites ? updates.slice(0, UPDATES_SURVEYED) : []).entries()) {
    jobs.push(
      async () =>
        (writes[index] = (await writesFor(deps, base, spec, fixed)).filter(({after}) => after ?? index === 0)),
    );
  }
  if (copies.isSerial) for (const job of jobs) await job();
  else await Promise.all(jobs.map((job) => job()));

  const open = tap?.watched() ?? new Set();
  const watched = [
    ...new Map(
      copies.types.filter(({resource}) => open.has(resource)).map(({kind, resource}) => [resource, {kind, resource}]),
    ).values(),
  ];
  return {
    children: childrenOf(objectsOf(base), effects.flat(), spared, settings.intent),
    spared,
    watched: watched.sort((a, b) => a.resource.localeCompare(b.resource)),
    fixedNames: fixed,
    writes: writes.flat(),
  };
}

async function madeByInputs({clock, trials, settings}: SurveyDeps, base: Spec): Promise<string[]> {
  const trial = trials.open('survey');
  await trial.act('create-inputs', 'create the inputs alone', () => trial.copy.createInputs(base));
  await until(clock, () => trial.isQuiet, settings.timeoutMs);
  const made = trial.tree.children().map(({object}) => aliased(nameOf(object), trial.copy.naming.aliases));
  await trials.close(trial);
  return made;
}

async function writesFor(
  {clock, history, trials, scheduler, references, settings}: SurveyDeps,
  base: Spec,
  variant: Spec,
  fixed: Set<string>,
): Promise<KnownWrite[]> {
  const trial = trials.open('survey', [create(base), wait('settled'), update(variant)]);
  const {copy} = trial;
  const seen: Write[] = [];
  history.listen((entry) => {
    if (entry.type === 'write' && entry.tree === copy.id && entry.source === 'tap') seen.push(entry);
  });
  const observe = async (action: 'create' | 'update', spec: Spec): Promise<KnownWrite[]> => {
    await scheduler.enter(trial, NORMAL, true);
    await trial.act(action, `${action} with ${spec.toString()}`, () => copy[action](spec));
    const isRight = (): boolean => trial.idleMs >= TRAILING_MS && trial.assess(references.expectation(spec)).holds;
    await until(clock, () => isRight() || trial.isQuiet, settings.timeoutMs);
    return distinctWrites(seen.splice(0), copy, fixed, action === 'update' ? spec : undefined);
  };
  const writes = [...(await observe('create', base)), ...(await observe('update', variant))];
  await trials.close(trial);
  return writes;
}
