import {execFileSync} from 'node:child_process';
import {join} from 'node:path';
import {root} from '../../test/catalogue/run-program.js';
import {median, type Benchmark} from './benchmark.js';
import {environmentOf} from './program.js';

const PROGRAMS = ['', '_watch', '_stress', '_check'].map((name) => join(root, 'bin', `kubectl-reconcile${name}`));

export const helpTime: Benchmark = {
  name: 'help',
  run(rig) {
    const commands = [['-e', ''], ...PROGRAMS.map((program) => [program, '--help'])];
    const rounds = Array.from({length: rig.scaled(30)}, () =>
      commands.map((args) => {
        const began = performance.now();
        execFileSync(process.execPath, args, {env: environmentOf(rig)});
        return performance.now() - began;
      }),
    );
    const [empty = NaN, ...ours] = commands.map((_, index) => median(rounds.map((round) => round[index]!)));
    const slowest = Math.max(...ours);
    return Promise.resolve([
      {
        what: '--help, on the slowest of the four executables',
        ours: `${Math.round(slowest)} ms`,
        peer: `an empty Node process: ${Math.round(empty)} ms`,
        value: slowest / empty,
        atMost: 6,
      },
    ]);
  },
};
