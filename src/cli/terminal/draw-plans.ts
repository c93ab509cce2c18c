import {showList} from '../../model/words.js';
import {printableJson, printableLines} from '../../model/printable.js';
import {wrap} from '../../model/lines.js';
import type {Output} from '../../report/printer.js';
import type {OutlineSummary} from '../../run/stress/outline.js';

const WIDTH = 70;

export function printPlans(plans: OutlineSummary[], output: Output | undefined, stream: NodeJS.WriteStream): void {
  const isText = output === undefined || output === 'text';
  stream.write(`${isText ? printableLines(plans.map(drawPlan).join('\n\n')) : printableJson({plans})}\n`);
}

function drawPlan(plan: OutlineSummary): string {
  const {
    context,
    target,
    inputs,
    shared,
    placement,
    vary,
    otherFields = [],
    leftOut,
    scenarios,
    seed,
    controller,
  } = plan;
  const rows: Array<[string, string[]]> = [
    ['Context', [context]],
    ['Copies', [`${showList([target, ...inputs], 10)}, ${placement}`]],
    ['Once', shared.length > 0 ? [`${showList(shared, 10)}, unless already there`] : []],
    ['Start', controller === undefined ? [] : [`${controller}, with your credentials`]],
    ['Vary', vary.map(({field, values}) => `${field}: ${values.join(', ')}`)],
    ['Also', otherFields.length > 0 ? wrap(otherFields.join(', '), WIDTH) : []],
    ['Leave', leftOut.flatMap(({field, reason}) => wrap(`${field}: ${reason}`, WIDTH, '', '  '))],
    ['Run', wrap(scenarios.flatMap(({name, skipped}) => (skipped ? [] : name)).join(', '), WIDTH)],
    ['Skip', scenarios.flatMap(({name, skipped}) => (skipped ? `${name}: ${skipped}` : []))],
    ['Seed', [String(seed)]],
  ];
  return rows
    .flatMap(([title, lines]) => lines.map((line, index) => (index === 0 ? title : '').padEnd(9) + line))
    .join('\n');
}
