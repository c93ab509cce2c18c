import {showList} from '../judge/words.js';
import {printableLines} from '../report/printable.js';
import {wrap} from '../report/words.js';
import type {PlanSummary} from './plan.js';

const WIDTH = 70;

/** The plans as text that is safe for a terminal. */
export function drawPlans(plans: PlanSummary[]): string {
  return printableLines(plans.map(drawPlan).join('\n\n'));
}

function drawPlan(plan: PlanSummary): string {
  const {context, target, inputs, shared, placement, vary, leftOut, scenarios, seed, controller} = plan;
  const rows: Array<[string, string[]]> = [
    ['Context', [context]],
    ['Copies', [`${showList([target, ...inputs], 10)}, ${placement}`]],
    ['Once', shared.length > 0 ? [`${showList(shared, 10)}, unless already there`] : []],
    ['Start', controller === undefined ? [] : [`${controller}, with your credentials`]],
    ['Vary', vary.map(({field, values}) => `${field}: ${values.join(', ')}`)],
    ['Leave', leftOut.flatMap(({field, reason}) => wrap(`${field}: ${reason}`, WIDTH, '', '  '))],
    ['Run', wrap(scenarios.flatMap(({name, skipped}) => (skipped ? [] : name)).join(', '), WIDTH)],
    ['Skip', scenarios.flatMap(({name, skipped}) => (skipped ? `${name}: ${skipped}` : []))],
    ['Seed', [String(seed)]],
  ];
  return rows
    .flatMap(([title, lines]) => lines.map((line, index) => (index === 0 ? title : '').padEnd(9) + line))
    .join('\n');
}
