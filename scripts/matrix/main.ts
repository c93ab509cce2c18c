import {spawn} from 'node:child_process';
import {parseArgs} from 'node:util';
import {findBinaries} from '../../src/sandbox/binaries.js';
import {messageOf} from '../../src/model/user-error.js';
import {CURRENT} from '../../test/catalogue/built-in.js';
import {perform} from './perform.js';
import {readResults, saveResult, showResult, summarise} from './results.js';
import {RUNS, type Run} from './runs.js';

const USAGE = `npm run matrix -- [--only REGEX] [--jobs N] [--fresh] [--list]
  --only   Only the runs whose id, GROUP/NAME/SEED[/busy], matches.
  --jobs   How many at a time (default 3). Busy runs go last, beside two busy loops.
  --fresh  Repeat the chosen runs, even those that have a result in .matrix/results.jsonl.
  --list   Print the ids of the runs to do and the summary so far, and run nothing.`;

/** Ends by itself after an hour, or when its parent has gone. */
const BUSY_LOOP = `for (const end = Date.now() + 3600000; Date.now() < end; ) process.kill(${process.pid}, 0);`;

function readOptions() {
  const [text, flag] = [{type: 'string'}, {type: 'boolean'}] as const;
  const {values} = parseArgs({options: {only: text, jobs: text, fresh: flag, list: flag, help: flag}});
  const jobs = Number(values.jobs ?? 3);
  if (!Number.isInteger(jobs) || jobs < 1) throw new Error('--jobs takes a whole number, 1 or more.');
  const only = new RegExp(values.only ?? '');
  const chosen = RUNS.filter(({id}) => only.test(id));
  if (chosen.length === 0) throw new Error(`--only ${values.only} matches no run. --list shows their ids.`);
  return {...values, jobs, chosen};
}

async function performAll(runs: Run[], jobs: number) {
  const {kubectl, folder} = await findBinaries({version: CURRENT, progress: console.error});
  if (!kubectl) throw new Error(`${folder} has no kubectl.`);
  const stop = new AbortController();
  for (const name of ['SIGINT', 'SIGTERM']) process.on(name, () => stop.abort());

  const work = async (queue: Run[]) => {
    for (let run = queue.shift(); run && !stop.signal.aborted; run = queue.shift()) {
      const result = await perform(run, kubectl, stop.signal);
      // An interrupted run says nothing of the controller, and is left to do.
      if (stop.signal.aborted) return;
      saveResult(result);
      console.log(showResult(result));
    }
  };
  for (const busy of [false, true]) {
    const queue = runs.filter((run) => run.busy === busy);
    const loops =
      busy && queue.length > 0 ? [1, 2].map(() => spawn(process.execPath, ['-e', BUSY_LOOP], {stdio: 'ignore'})) : [];
    try {
      await Promise.all(Array.from({length: jobs}, () => work(queue)));
    } catch (error) {
      stop.abort();
      throw error;
    } finally {
      for (const loop of loops) loop.kill('SIGKILL');
    }
  }
}

async function main() {
  const {chosen, jobs, fresh, list, help} = readOptions();
  if (help) return console.log(USAGE);
  const before = readResults();
  // A run that gave no report did not finish.
  const toDo = chosen.filter(({id}) => fresh || (before.get(id)?.verdict ?? 'error') === 'error');
  console.log(`${toDo.length} of ${chosen.length} runs to do`);
  if (list) for (const {id} of toDo) console.log(id);
  else await performAll(toDo, jobs);

  const results = readResults();
  console.log(summarise(chosen, results));
  if (!list && !chosen.every(({id}) => results.get(id)?.asExpected)) process.exitCode = 1;
}

await main().catch((error: unknown) => {
  console.error(`${messageOf(error)}\n\n${USAGE}`);
  process.exitCode = 2;
});
