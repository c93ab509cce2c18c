import {seconds, type Benchmark} from './benchmark.js';
import {launchIn} from './program.js';

export const quickTests = timed('test', ['npm', 'test'], 3);
/** It installs node_modules again, so it must come last. */
export const wholeCi = timed('ci', ['.ci/run'], 25);

function timed(name: string, command: string[], minutes: number): Benchmark {
  return {
    name,
    async run(rig) {
      // As a person runs it, with neither our commands nor the sandbox's binaries added to PATH.
      const program = await launchIn({...process.env, LC_NUMERIC: 'C'}, rig, command);
      const {code, wallSeconds: value, stderr} = await program.done;
      if (code !== 0) throw new Error(`${command.join(' ')} exited with ${code}: ${stderr}${program.stdout()}`);
      return [{what: `Time for ${command.join(' ')}`, ours: seconds(value), value, unit: 's', atMost: 60 * minutes}];
    },
  };
}
