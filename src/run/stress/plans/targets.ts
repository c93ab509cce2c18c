import {basename} from 'node:path';
import type {Plan} from '../../../model/plan.js';
import {showList} from '../../../model/words.js';
import type {FaultKind} from '../faults/fault.js';
import {kindOf} from '../faults/index.js';
import {originOf} from '../subject/origin.js';
import {argumentFor, type Subject} from '../subject/subject.js';
import {isNamed} from '../values/spec.js';
import type {GivenPlan} from './read.js';

const MOST_NAMED = 10;

/** What a plan must say to find this subject among the run's again. */
export function namesOf(subject: Subject, all: Subject[]): Pick<Plan, 'target' | 'sample'> {
  const target = argumentFor(subject.target);
  const isShared = all.some((other) => other !== subject && argumentFor(other.target) === target);
  return {target, sample: isShared ? sampleOf(subject) : undefined};
}

/** Throws for a plan that fits none of the subjects, or that has a fault which the run can't inject. */
export function plansBySubject(
  given: GivenPlan[],
  subjects: Subject[],
  lacks: (need: NonNullable<FaultKind['needs']> | 'garbage collector') => string | undefined,
): Map<Subject, GivenPlan[]> {
  const bySubject = new Map<Subject, GivenPlan[]>();
  for (const each of given) {
    for (const subject of subjectsOf(each, subjects)) bySubject.set(subject, [...(bySubject.get(subject) ?? []), each]);
    const [, again] = each.plan.steps.flatMap(({create}, index) => (create ? index : []));
    const lacksCollector = again !== undefined && lacks('garbage collector');
    if (lacksCollector) throw each.refuse(['steps', again], `creating the target again ${lacksCollector}`);
    for (const [index, {inject}] of each.plan.steps.entries()) {
      const need = inject && kindOf(inject).needs;
      const lack = need && lacks(need);
      if (lack) throw each.refuse(['steps', index], `the fault ${inject?.fault} ${lack}`);
    }
  }
  return bySubject;
}

/** Several, where reconcile.yaml lists one sample more than once, with other inputs or chart values. */
function subjectsOf(given: GivenPlan, subjects: Subject[]): Subject[] {
  const {target, sample} = given.plan;
  const named = subjects.filter((each) => target === undefined || isNamed(each.target, target));
  const fitting = named.length > 1 && sample !== undefined ? named.filter((each) => sampleOf(each) === sample) : named;
  const [first] = fitting;
  const isSame = (other: Subject): boolean =>
    other.target.object === first?.target.object ||
    (target !== undefined && sampleOf(other) === sampleOf(first as Subject));
  if (first && fitting.every(isSame)) return fitting;
  const targets = new Set(subjects.map((each) => argumentFor(each.target)));
  if (named.length === 0 || (target === undefined && targets.size > 1)) {
    const what = target === undefined ? 'this run has several targets' : `this run has no target ${target}`;
    throw given.refuse(['target'], `${what}. Set target to one of: ${showList(targets, MOST_NAMED)}`);
  }
  const samples = showList(new Set(named.flatMap((each) => sampleOf(each) ?? [])), MOST_NAMED);
  throw given.refuse(['sample'], `several samples have the target's name. Set sample to one of: ${samples}`);
}

function sampleOf({target}: Subject): string | undefined {
  const file = originOf(target.object)?.file;
  return file === undefined ? undefined : basename(file);
}
