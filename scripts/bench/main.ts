import {parseArgs} from 'node:util';
import {makeScratchDir} from '../../src/process/scratch.js';
import {findBinaries} from '../../src/sandbox/binaries.js';
import {messageOf} from '../../src/model/user-error.js';
import {auditLog} from './check.js';
import type {Benchmark, Figure} from './benchmark.js';
import {churn} from './churn.js';
import {fastPaths} from './fast-paths.js';
import {helpTime} from './help.js';
import {manyConflicts} from './many-conflicts.js';
import {firstSuspect, wholePass} from './operator.js';
import {overview} from './overview.js';
import {burstRate, sideBySide} from './stress.js';
import {quickTests, wholeCi} from './suites.js';
import {tapLatency} from './tap.js';
import {watchCpu, watchMemory} from './watch.js';

/** These can't be scaled down, and take longest. */
const SUITES = [quickTests, wholeCi];
const BENCHMARKS = [
  firstSuspect,
  wholePass,
  helpTime,
  tapLatency,
  burstRate,
  watchCpu,
  auditLog,
  fastPaths,
  sideBySide,
  watchMemory,
  churn,
  manyConflicts,
  overview,
  ...SUITES,
];
const NAMES = BENCHMARKS.map(({name}) => name).join(', ');

const USAGE = `npm run bench -- [NAME…] [--scale 0.1]
  NAME     Only these: ${NAMES}.
  --scale  Less work, for a quick look. The targets are for the whole. It leaves out test and ci.
It needs Linux and an otherwise idle machine, and exits 1 if a figure falls short, or 2 if one can't be measured.`;

function readOptions() {
  const options = {scale: {type: 'string'}, help: {type: 'boolean'}} as const;
  const {values, positionals} = parseArgs({options, allowPositionals: true});
  const scale = Number(values.scale ?? 1);
  if (!(scale >= 0.01 && scale <= 1)) throw new Error('--scale takes a number from 0.01 to 1.');
  const unknown = positionals.find((name) => !BENCHMARKS.some((benchmark) => benchmark.name === name));
  if (unknown) throw new Error(`There is no benchmark "${unknown}". There are: ${NAMES}.`);
  const chosen = BENCHMARKS.filter((each) =>
    positionals.length > 0 ? positionals.includes(each.name) : scale === 1 || !SUITES.includes(each),
  );
  return {chosen, scale, help: values.help};
}

async function measure(benchmark: Benchmark, kubectl: string, scale: number) {
  const scratch = await makeScratchDir();
  const ends: Array<() => unknown> = [() => scratch.remove()];
  const endAll = async () => {
    for (let end = ends.pop(); end; end = ends.pop()) await end();
  };
  const interrupt = () => void endAll().finally(() => process.exit(2));
  process.once('SIGINT', interrupt).once('SIGTERM', interrupt);
  try {
    const scaled = (amount: number) => Math.max(1, Math.round(amount * scale));
    return await benchmark.run({kubectl, scaled, folder: scratch.path, defer: (end) => void ends.push(end)});
  } finally {
    await endAll();
    process.off('SIGINT', interrupt).off('SIGTERM', interrupt);
  }
}

function holds({value, atMost = Infinity, atLeast = 0}: Figure) {
  return value <= atMost && value >= atLeast;
}

function show(figure: Figure) {
  const {what, ours, peer, value, unit, atMost, atLeast} = figure;
  const target = `${atMost === undefined ? `at least ${atLeast}` : `at most ${atMost}`}${unit ? ` ${unit}` : '×'}`;
  const measured = unit ? ours : `${value.toFixed(2)}×: ${ours}, against ${peer}`;
  return `${holds(figure) ? '✓' : '✗'} ${what}\n    ${measured} (${target})`;
}

async function main() {
  const {chosen, scale, help} = readOptions();
  if (help) return console.log(USAGE);
  const {kubectl, folder} = await findBinaries({progress: console.error});
  if (!kubectl) throw new Error(`${folder} has no kubectl.`);
  for (const benchmark of chosen) {
    try {
      const figures = await measure(benchmark, kubectl, scale);
      console.log(figures.map(show).join('\n'));
      if (!figures.every(holds)) process.exitCode ??= 1;
    } catch (error) {
      console.error(`✗ ${benchmark.name} could not be measured: ${messageOf(error)}`);
      process.exitCode = 2;
    }
  }
}

await main().catch((error: unknown) => {
  console.error(messageOf(error));
  process.exitCode = 2;
});
