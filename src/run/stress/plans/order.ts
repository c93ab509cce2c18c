import {kindOf} from '../faults/index.js';
import type {Priority} from './budget.js';
import type {Step} from './step.js';
import type {Spec} from '../values/spec.js';
import type {Field} from '../values/vary.js';

/** So many of a scenario's trials come together, since neighbours can share a lag or a restart. */
const BATCH = 8;

export interface Script {
  scenario: string;
  steps: Step[];
  priority: Priority;
  /** Set for a try at a known failure, which needn't wait out the whole timeout again. */
  shrinkTimeoutMs?: number;
}

export interface Planned {
  scenario: string;
  trials: Step[][];
  /** Its first trial of each value is that value's first trial. */
  triesEachField?: boolean;
  /** So many of its first trials begin at once, so that they share a restart or their long waits overlap. */
  urgent?: number;
}

/**
 * One trial of each scenario, then every field once, then the rest, a batch of each scenario at a time. A restart must
 * wait for all other trials, so restarts come at the end of the first trials, of the first batch, and of all.
 * `beginsWithRestarts` puts the first of them before everything, where no suspect can hold them up.
 */
export function breadthFirst(planned: Planned[], beginsWithRestarts = false): Script[] {
  const placed = planned.flatMap(({scenario, trials, triesEachField, urgent = 1}) => {
    const tried = new Set<Spec>();
    let deep = 0;
    return trials.map((steps, index) => {
      const values = specsIn(steps).filter(({field}) => field);
      const isNew = triesEachField === true && values.some((spec) => !tried.has(spec));
      for (const spec of values) tried.add(spec);
      const priority: Priority = index < urgent ? 'scenario' : isNew ? 'field' : 'depth';
      const batch = priority === 'depth' ? 2 + Math.floor(deep++ / BATCH) : Number(priority === 'field');
      const isEarly = beginsWithRestarts && batch === 0 && stopsController(steps) && !runsAlone(steps);
      const place = !restarts(steps) ? batch : isEarly ? -1 : batch > 2 ? Number.MAX_SAFE_INTEGER : batch + 0.5;
      return {script: {scenario, steps, priority}, place};
    });
  });
  return placed.sort((a, b) => a.place - b.place).map(({script}) => script);
}

/** For a scenario whose first trial tested nothing: its next one takes that place. */
export function nextFirst(waiting: Script[], scenario: string): Script[] {
  const next = waiting.find((script) => script.scenario === scenario);
  return next ? [{...next, priority: 'scenario'}, ...waiting.filter((script) => script !== next)] : waiting;
}

export function restarts(steps: Step[]): boolean {
  return steps.some((step) => step.do === 'inject' && kindOf(step.fault).restarts);
}

function stopsController(steps: Step[]): boolean {
  return steps.some((step) => step.do === 'inject' && kindOf(step.fault).restarts && !kindOf(step.fault).keepsRunning);
}

export function runsAlone(steps: Step[]): boolean {
  return steps.some((step) => step.do === 'inject' && kindOf(step.fault).runsAlone);
}

export function specsIn(steps: Step[]): Spec[] {
  return steps.flatMap((step) => ('spec' in step ? step.spec : step.do === 'burst' ? step.specs : []));
}

export function fieldsIn(steps: Step[]): Field[] {
  return [...new Set(specsIn(steps).flatMap(({field}) => field ?? []))];
}

/** The same for two scripts that do the same, though they were planned apart. */
export function identityOf({scenario, steps}: Pick<Script, 'scenario' | 'steps'>): string {
  const parts = steps.map((step) => {
    if (step.do === 'annotate') return step.object.object.metadata.name;
    // A spec's text would not do, since it hides a Secret's values and cuts long ones.
    const specs = specsIn([step]).map(({values}) => [...values].map(([{path}, value]) => ({path, value})));
    return JSON.stringify(specs.length > 0 ? [step.do, specs] : step);
  });
  return [scenario, ...parts].join('\n');
}
