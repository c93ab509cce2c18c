import {burst, create, deleteTarget, endFaults, inject, pause, update, wait, type Step} from '../plans/step.js';
import type {Spec} from '../values/spec.js';
import {ARRIVAL_MS, oneForEachField, type Materials, type Scenario} from './scenario.js';

/** For the garbage collector, or the controller, to have removed some children. */
const CLEAN_UP_MS = 500;

export const relistScenario: Scenario = {
  name: 'relist',
  summary: 'ends a watch with 410 while objects change, go and come back',
  needs: ['tap'],
  plan(materials) {
    const {base, survey} = materials;
    const watched = survey.watched.map(({resource}) => resource);
    const {resource: own} = base.subject.target.type;
    const trials = [
      ...(watched.includes(own) ? onTarget(own, materials) : []),
      ...watched.filter((resource) => resource !== own).flatMap((resource) => onOtherKind(resource, materials)),
    ];
    return trials.length > 0 ? trials : "the controller watches none of the trial's kinds";
  },
};

/** The controller learns of `steps` only from its next list of the resource. */
function unseen(resource: string, steps: Step[], check: Step = wait('settled')): Step[] {
  return [
    inject({fault: 'relist', watch: resource}),
    ...steps,
    wait('published'),
    pause(ARRIVAL_MS),
    endFaults(),
    check,
  ];
}

function settledAt(spec: Spec): Step[] {
  return [create(spec), wait('settled')];
}

function onTarget(resource: string, {base, variants, survey, collectsGarbage}: Materials): Step[][] {
  const other = variants.find(({field}) => field?.of === base.subject.target);
  // A finalizer would keep the old target until the controller had seen its deletion.
  const canRecreate = collectsGarbage && !survey.hasFinalizer;
  const changes = [
    ...(canRecreate ? [[deleteTarget(), wait('deleted'), create(other ?? base)]] : []),
    ...(other ? [[update(other)], [burst([other, base])]] : []),
  ];
  return [
    ...changes.map((steps) => [...settledAt(base), ...unseen(resource, steps)]),
    [...settledAt(base), ...unseen(resource, [deleteTarget()], wait('cleaned-up'))],
    unseen(resource, [create(base)]),
  ];
}

function onOtherKind(resource: string, {base, variants, survey, reactionMs}: Materials): Step[][] {
  const ofInputs = oneForEachField(
    variants.filter(({field}) => field?.of.type.resource === resource),
    1,
  );
  const isChild = survey.writes.some(({write}) => write.resource === resource);
  const cleanUp = [deleteTarget(), pause(CLEAN_UP_MS + 100 * Math.round(reactionMs / 100))];
  const withChildren = [
    // An informer reports a child that went unseen with a placeholder, which a delete handler may not expect.
    [...settledAt(base), ...unseen(resource, cleanUp, wait('cleaned-up'))],
    unseen(resource, [create(base), wait('reaction')]),
  ];
  return [
    ...ofInputs.map((other) => [...settledAt(base), ...unseen(resource, [update(other)])]),
    ...(isChild ? withChildren : []),
  ];
}
