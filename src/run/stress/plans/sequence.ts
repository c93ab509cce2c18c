import {kindOf, type Fault} from '../faults/index.js';
import {deleteTarget, endFaults, isCheck, wait, type Step} from './step.js';
import {checkOfStuckSpec, stuckSpecsIn} from './stuck-specs.js';
import type {Spec} from '../values/spec.js';

/** Where a trial stands after some of its steps. */
interface Position {
  target: 'absent' | 'live' | 'deleting' | 'deleted';
  spec?: Spec;
  faults: Fault[];
}

const START: Position = {target: 'absent', faults: []};

/** The first step that can't be taken where it stands, and why. Such a plan would hang, or blame the controller. */
export function misplacedStep(steps: Step[]): {index: number; why: string} | undefined {
  let position = START;
  for (const [index, step] of steps.entries()) {
    const why = steps[index - 1]?.do === 'drift' ? 'nothing may follow a drift' : whyNot(step, position);
    if (why !== undefined) return {index, why};
    position = after(position, step);
  }
  const index = checkOfStuckSpec(steps);
  if (index >= 0)
    return {index, why: 'Pods cannot start with this spec, so it cannot be checked. Update to another first'};
  if (isFinalCheck(steps.at(-1))) return undefined;
  const last = position.target === 'live' ? 'settled' : 'cleaned-up';
  return {
    index: steps.length - 1,
    why: `the state after this step is never seen to last. End the plan with "wait: ${last}"`,
  };
}

/** A trial's steps as a plan must have them: with no update that changes nothing, and with a check at the end. */
export function wellFormed(given: Step[]): Step[] {
  const steps = given.filter((step, index) => !changesNothing(step, given.slice(0, index).reduce(after, START)));
  if (isFinalCheck(steps.at(-1))) return steps;
  const {target, spec, faults} = steps.reduce(after, START);
  const ended = [...steps, ...(faults.length > 0 ? [endFaults()] : [])];
  if (target !== 'live') return [...ended, wait('cleaned-up')];
  return stuckSpecsIn(steps).includes(spec as Spec)
    ? [...ended, deleteTarget(), wait('cleaned-up')]
    : [...ended, wait('settled')];
}

/** `converged` can hold before the controller has reacted, where the last update goes back to an earlier spec. */
function isFinalCheck(step: Step | undefined): boolean {
  return isCheck(step) && !(step?.do === 'wait' && step.for === 'converged');
}

function changesNothing(step: Step, {spec}: Position): boolean {
  return step.do === 'update' && step.spec === spec;
}

function whyNot(step: Step, position: Position): string | undefined {
  const {target, faults} = position;
  if (target === 'live' && changesNothing(step, position))
    return 'this update changes nothing. Give it a value that the objects do not have yet';
  const needsTarget = target === 'live' ? undefined : 'there is no target at this step. Put a create before it';
  if (isCheck(step) && faults.length > 0) return 'a fault is still in force. Put "end: faults" before this step';
  switch (step.do) {
    case 'create':
      if (target === 'live') return 'the target exists already. Use update, or delete it first';
      return target === 'deleting' ? 'the old target may still exist. Put "wait: deleted" before this step' : undefined;
    case 'wait':
      if (step.for === 'deleted' || step.for === 'cleaned-up')
        return target === 'live' || target === 'absent' ? 'nothing was deleted. Put "delete: target" first' : undefined;
      return isCheck(step) || step.for === 'pod-stuck' ? needsTarget : undefined;
    case 'inject': {
      const other = kindOf(step.fault).isExclusive && faults.find((fault) => kindOf(fault).isExclusive);
      if (other) return `${step.fault.fault} can't be in force beside ${other.fault}. Put "end: faults" between them`;
      return 'object' in step.fault ? needsTarget : undefined;
    }
    case 'pause':
    case 'end':
      return undefined;
    default:
      return needsTarget;
  }
}

function after(position: Position, step: Step): Position {
  switch (step.do) {
    case 'create':
      return {...position, target: 'live', spec: step.spec};
    case 'update':
      return {...position, spec: step.spec};
    case 'burst':
      return {...position, spec: step.specs.at(-1)};
    case 'delete':
      return {...position, target: 'deleting'};
    case 'wait':
      return step.for === 'deleted' || step.for === 'cleaned-up' ? {...position, target: 'deleted'} : position;
    case 'inject':
      return {...position, faults: [...position.faults, step.fault]};
    case 'end':
      return {...position, faults: []};
    default:
      return position;
  }
}
