import {nameOf} from '../../history/object.js';
import type {Write} from '../../history/write.js';
import {aliased} from '../../judge/end-state/normalise.js';
import type {Bench} from '../bench.js';
import {CALM} from '../lab/stage.js';
import type {Spec} from '../values/spec.js';
import {childrenOf, type Child} from './children.js';
import {distinctWrites, type KnownWrite} from './writes.js';

const UPDATES_SURVEYED = 3;
/** After the objects are right, how long a last write may yet take. */
const TRAILING_MS = 300;

export interface Kind {
  kind: string;
  resource: string;
}

/** What the controller makes, watches and writes: what faults can be aimed at. */
export interface Survey {
  children: Child[];
  /** The `Kind name` of what appears with the inputs alone. */
  spared: string[];
  /** The trial's kinds that the controller watches through the tap. */
  watched: Kind[];
  writes: KnownWrite[];
}

export async function takeSurvey(bench: Omit<Bench, 'survey'>, base: Spec, variants: Spec[]): Promise<Survey> {
  const {lab, references} = bench;
  const {judge, rig, settings, attribution} = lab.parts;
  const objectsOf = (spec: Spec): ReturnType<typeof judge.assessor.reference>['objects'] =>
    judge.assessor.reference(references.snapshotsOf(spec)).objects;
  const all = [base, ...variants].flatMap(objectsOf);
  const fixed = new Set(all.filter(({generated}) => !generated).map(({key}) => key.slice(key.indexOf(' ') + 1)));
  const effects = variants.map((spec) =>
    judge.assessor.effects(references.snapshotsOf(base), references.snapshotsOf(spec)),
  );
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
  if (base.subject.inputs.length > 0) jobs.push(async () => (spared = await madeByInputs(bench, base)));
  for (const [index, spec] of (rig.tap ? updates.slice(0, UPDATES_SURVEYED) : []).entries()) {
    jobs.push(
      async () =>
        (writes[index] = (await writesFor(bench, base, spec, fixed)).filter(({after}) => after ?? index === 0)),
    );
  }
  if (lab.serial) for (const job of jobs) await job();
  else await Promise.all(jobs.map((job) => job()));

  const live = attribution.copies.filter(({subject}) => subject === base.subject).flatMap((copy) => [...copy.types]);
  const open = rig.tap?.watched() ?? new Set();
  const watched = [
    ...new Map(
      live.filter(({resource}) => open.has(resource)).map(({kind, resource}) => [resource, {kind, resource}]),
    ).values(),
  ];
  return {
    children: childrenOf(objectsOf(base), effects.flat(), spared, settings.intent),
    spared,
    watched: watched.sort((a, b) => a.resource.localeCompare(b.resource)),
    writes: writes.flat(),
  };
}

async function madeByInputs({lab}: Omit<Bench, 'survey'>, base: Spec): Promise<string[]> {
  const trial = lab.open('survey');
  await trial.act('create-inputs', 'create the inputs alone', () => trial.copy.createInputs(base));
  await lab.until(() => trial.isQuiet, lab.timeoutMs);
  const made = trial.tree.children().map(({object}) => aliased(nameOf(object), trial.copy.site.aliases));
  await lab.close(trial);
  return made;
}

async function writesFor(
  {lab, references}: Omit<Bench, 'survey'>,
  base: Spec,
  variant: Spec,
  fixed: Set<string>,
): Promise<KnownWrite[]> {
  const trial = lab.open('survey');
  const {copy} = trial;
  const seen: Write[] = [];
  lab.parts.history.listen((entry) => {
    if (entry.type === 'write' && entry.tree === copy.id && entry.source === 'tap') seen.push(entry);
  });
  const observe = async (action: 'create' | 'update', spec: Spec): Promise<KnownWrite[]> => {
    await lab.stage.enter(trial, CALM, true);
    await trial.act(action, `${action} with ${spec.toString()}`, () => copy[action](spec));
    const isRight = (): boolean => trial.idleMs >= TRAILING_MS && trial.assess(references.expectation(spec)).holds;
    await lab.until(() => isRight() || trial.isQuiet, lab.timeoutMs);
    return distinctWrites(seen.splice(0), copy, fixed, action === 'update' ? spec : undefined);
  };
  const writes = [...(await observe('create', base)), ...(await observe('update', variant))];
  await lab.close(trial);
  return writes;
}
