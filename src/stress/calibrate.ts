import {nameOf, refOf} from '../history/object.js';
import type {Assessment} from '../judge/end-state/assess.js';
import type {Difference} from '../judge/end-state/compare.js';
import {isAmong, isDeclared} from '../judge/fields.js';
import {knownKind} from '../judge/kinds.js';
import {showDuration, showList} from '../judge/words.js';
import type {Lab} from './lab/lab.js';
import type {References} from './lab/references.js';
import type {Trial} from './lab/trial.js';
import type {Rehearsal} from './rehearse.js';
import {fieldResults} from './values/results.js';
import type {Spec} from './values/spec.js';

/** How long the controller's queue may grow under the trials that act at once. */
const BACKLOG_MS = 1500;
const SERIAL_WALKS = 3;
const [FEWEST_ACTING, MOST_ACTING] = [2, 8];

/**
 * Makes the references, and learns the controller's pace from them. Gives the specs that can be moved to, those with a
 * visible effect first, or undefined if there is nothing to judge against.
 */
export async function calibrate(
  lab: Lab,
  references: References,
  rehearsal: Rehearsal,
  base: Spec,
  candidates: Spec[],
): Promise<Spec[] | undefined> {
  const {history, judge} = lab.parts;
  const {dropped} = rehearsal;
  const doubt = (message: string): undefined => void history.append({type: 'limit', message, inconclusive: true});
  const left = (): Spec[] => candidates.filter((spec) => !dropped.has(spec));
  for (const spec of candidates) if (isCreationOnly(lab, spec)) dropped.set(spec, 'it applies only at creation');

  const first = await references.plant(base);
  for (const spec of left()) await rehearsal.update(first.copy, spec);
  const admitted = references.admit(first, base);
  admitted.catch(() => {});
  if (await mustGoAlone(lab, first)) {
    const failure = await admitted;
    if (failure) return doubt(whyNot(lab, base, failure));
    if (lab.serial) await lab.close(first);
  }

  const specs = [base, ...left()];
  const failures = lab.serial ? await addInTurn(references, specs) : await addTogether(lab, references, specs);
  const failure = (await admitted) ?? failures.get(base);
  if (failure) return doubt(whyNot(lab, base, failure));
  for (const [spec, assessment] of failures) {
    if (!spec.isGuess) doubt(whyNot(lab, spec, assessment));
    dropped.set(spec, 'a fresh object never became healthy with it');
  }
  for (const spec of left()) {
    const copy = references.copyOf(spec);
    if (copy) await rehearsal.update(copy, spec);
  }

  const effectsOf = (spec: Spec): Difference[] =>
    judge.assessor.effects(references.snapshotsOf(base), references.snapshotsOf(spec));
  const hasEffect = (spec: Spec): boolean => effectsOf(spec).length > 0;
  // A controller with no status has no other way to say that it is waiting for what the name refers to.
  for (const spec of left()) {
    if (spec.field?.refers && effectsOf(spec).some(({type}) => type === 'missing'))
      dropped.set(spec, 'it refers to nothing');
  }
  const usable = left();
  // A controller may do the part that shows the spec well after the rest.
  await lab.until(() => usable.some(hasEffect), lab.serial || usable.length === 0 ? 0 : lab.timeoutMs, 500);
  const effective = usable.filter(hasEffect);
  for (const result of fieldResults(base, usable, effective, dropped)) history.append(result);
  if (effective.length === 0) {
    if ([...failures.keys()].some(({isGuess}) => !isGuess)) return undefined;
    const tried =
      usable.length > 0
        ? `Varying ${showList(fieldsOf(usable))} changed nothing that can be seen`
        : 'No field can be updated';
    return doubt(
      `${tried}, so a stale end state would look like a right one. Pass --vary with a field that the controller acts on.`,
    );
  }
  if (lab.serial) for (const spec of effective.slice(0, SERIAL_WALKS)) await references.walk(spec);
  return [...effective, ...usable.filter((spec) => !effective.includes(spec))];
}

/** Whether the first reference must be seen through before others are made: it doesn't work, or they might collide with it. */
async function mustGoAlone(lab: Lab, first: Trial): Promise<boolean> {
  const {tree} = first;
  const works = await lab.until(() => tree.closed || first.assess({state: 'healthy'}).holds, lab.timeoutMs);
  lab.pace.reactionMs = (tree.outputAt ?? first.createdAt) - first.createdAt;
  if (works && !tree.closed && lab.parts.layout === 'scratch' && !mayCollide(first)) return false;
  await lab.until(() => first.isQuiet || tree.closed, lab.timeoutMs);
  lab.serial ||= mayCollide(first) || (lab.parts.layout !== 'scratch' && lab.parts.witness.strays.size > 0);
  return true;
}

function fieldsOf(specs: Spec[]): string[] {
  return [...new Set(specs.flatMap((spec) => (spec.field ? spec.nameOf(spec.field) : [])))];
}

function isCreationOnly({parts: {settings}}: Lab, {field}: Spec): boolean {
  if (!field) return false;
  const {of, path} = field;
  return (
    isDeclared(refOf(of.object), path, settings.intent?.creationOnly) ||
    isAmong(path, knownKind(of.object).creationOnly)
  );
}

/** Whether it made something whose name the next copy would want too. */
function mayCollide({copy}: Trial): boolean {
  return [...copy.live.values()].some(({object: {metadata}}) => {
    return metadata.generateName === undefined && !`${metadata.namespace}/${metadata.name}`.includes(copy.id);
  });
}

/** No further references can be made beside a trial, so they are all made now. */
async function addInTurn(references: References, specs: Spec[]): Promise<Map<Spec, Assessment>> {
  const failures = new Map<Spec, Assessment>();
  for (const [index, spec] of specs.entries()) {
    const [failure] = await references.add(spec, index === 0 ? 3 : 4);
    if (failure) failures.set(spec, failure);
  }
  return failures;
}

async function addTogether(lab: Lab, references: References, specs: Spec[]): Promise<Map<Spec, Assessment>> {
  const failures = new Map<Spec, Assessment>();
  const trials: Trial[] = [];
  const wanted = specs.flatMap((spec, index) => (index === 0 ? [spec] : [spec, spec]));
  await Promise.all(
    wanted.map(async (spec) => {
      const trial = await references.plant(spec);
      trials.push(trial);
      const failure = await references.admit(trial, spec);
      if (failure) failures.set(spec, failure);
    }),
  );
  // The first few were created together, so how far apart they finished shows what each costs the controller.
  const finished = trials.slice(0, 3).flatMap(({tree}) => tree.outputAt ?? []);
  const costMs = (Math.max(...finished) - Math.min(...finished)) / Math.max(1, finished.length - 1);
  lab.stage.limit = Math.max(FEWEST_ACTING, Math.min(MOST_ACTING, Math.floor(BACKLOG_MS / costMs) || 0));
  return failures;
}

function whyNot({timeoutMs, parts: {layout}}: Lab, spec: Spec, {unfinished}: Assessment): string {
  const fresh = `fresh ${spec.subject.target.object.kind} with ${spec.toString()}`;
  const within = showDuration(timeoutMs);
  if (!unfinished)
    return `A ${fresh} was still being written to after ${within}, so it has no end state to compare with.`;
  const {member, status} = unfinished;
  if (status.state === 'silent') {
    const scope = layout === 'scratch' ? ' If it watches only one namespace, pass -n NAME --same-namespace.' : '';
    return `No controller reacted to a ${fresh} within ${within}. Start it, or pass -- COMMAND.${scope}`;
  }
  return `A ${fresh} was not healthy after ${within} (${nameOf(member.object)}: ${status.message}). Give it what it needs with -f or --with, choose other values, or raise --timeout.`;
}
