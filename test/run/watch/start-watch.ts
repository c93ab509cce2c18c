import {readFileSync} from 'node:fs';
import type {Report} from '../../../src/model/report.js';
import type {useControlPlane} from '../../support/control-plane.js';

type Plane = ReturnType<typeof useControlPlane>;

export const jsonLines = (text: string): any[] =>
  text
    .split('\n')
    .slice(0, -1)
    .filter((line) => line.startsWith('{'))
    .map((line) => JSON.parse(line));

export const readJsonLines = (path: string) => jsonLines(readFileSync(path, 'utf8'));

/** Starts `kubectl reconcile-watch -o jsonl`, and resolves once it is watching. */
export async function startWatch(plane: Plane, args: string[]) {
  const run = plane.spawnKubectl(['reconcile-watch', '-ojsonl', ...args]);
  await run.waitFor(/Watching /);
  return {
    ...run,
    notices: () => jsonLines(run.output()),
    async interrupt() {
      run.signal('SIGINT');
      const {code, stdout} = await run.done;
      const notices = jsonLines(stdout);
      return {code, stdout, report: notices.pop() as Report, notices};
    },
  };
}
