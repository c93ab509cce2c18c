import {nameOf} from '../../../model/object.js';
import type {Settings} from '../../../model/settings.js';
import {aliased} from '../../../judge/end-state/normalise.js';
import type {Judge} from '../../../judge/judge.js';
import {isLastingPod, podSpecOf} from '../../../judge/pods.js';
import {until} from '../../../process/clock.js';
import type {Tap} from '../../../tap/tap.js';
import type {Copies} from '../copies/copies.js';
import type {ReferencePool} from '../references/reference-pool.js';
import type {Spec} from '../values/spec.js';
import {childrenOf} from './children.js';
import {growthsOf} from './growths.js';
import {surveyRequests, type RequestsDeps} from './requests.js';
import {updatesToSurvey} from './updates.js';
import type {Survey} from '../scenarios/scenario.js';

interface SurveyDeps extends RequestsDeps {
  judge: Pick<Judge, 'assessor'>;
  settings: Pick<Settings, 'timeoutMs' | 'quietMs' | 'intent'>;
  copies: Pick<Copies, 'isSerial' | 'lastWriteAt' | 'types'>;
  pool: Pick<ReferencePool, 'snapshotsOf'>;
  tap?: Pick<Tap, 'watched' | 'faults'>;
}

/**
 * Finds what the controller makes, watches and writes. `findsWrites` costs a few trials of its own, which the user's plans
 * don't need, since they name their writes. `oneWay` are specs that there is no way back from.
 */
export async function takeSurvey(
  deps: SurveyDeps,
  base: Spec,
  {variants, oneWay}: {variants: Spec[]; oneWay: Spec[]},
  findsWrites: boolean,
): Promise<Survey> {
  const {judge, settings, copies, pool, tap} = deps;
  const objectsOf = (spec: Spec): ReturnType<typeof judge.assessor.reference>['objects'] =>
    judge.assessor.reference(pool.snapshotsOf(spec)).objects;
  const all = [base, ...variants].flatMap(objectsOf);
  const fixed = new Set(all.filter(({generated}) => !generated).map(({key}) => key.slice(key.indexOf(' ') + 1)));
  const effects = variants.map((spec) => judge.assessor.effects(pool.snapshotsOf(base), pool.snapshotsOf(spec)));

  const jobs: Array<() => Promise<unknown>> = [];
  let requests: Pick<Survey, 'writes' | 'reads'> = {writes: [], reads: []};
  let spared: string[] = [];
  if (base.subject.inputs.length > 0) jobs.push(async () => (spared = await madeByInputs(deps, base)));
  const updates = [...oneWay.map((spec) => ({spec, goesBack: false})), ...updatesToSurvey(variants, effects)];
  if (tap && findsWrites) jobs.push(async () => (requests = await surveyRequests(deps, base, updates, fixed)));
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
    hasFinalizer: objectsOf(base).some(
      ({role, source}) => role === 'target' && Boolean(source.metadata.finalizers?.length),
    ),
    ...requests,
    readsAnyVersion: tap?.faults.readsAnyVersion(base.subject.target.type.resource),
    growths: growthsOf(base, variants, objectsOf, oneWay),
    podImages: objectsOf(base)
      .flatMap(({source}) => (isLastingPod(source) ? (podSpecOf(source)?.containers ?? []) : []))
      .map(({image = ''}) => image),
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
