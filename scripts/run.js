// Node 20 can't run TypeScript, so `node scripts/run.js NAME` bundles scripts/NAME/ and runs that.
import {join} from 'node:path';
import {pathToFileURL} from 'node:url';
import {build} from 'esbuild';

const [name] = process.argv.splice(2, 1);
const root = join(import.meta.dirname, '..');
// Two folders below the root, like the sources, which find the root from where they are.
const outfile = join(root, 'node_modules', '.cache', `${name}.mjs`);
await build({
  absWorkingDir: root,
  entryPoints: [`scripts/${name}/main.ts`],
  outfile,
  bundle: true,
  packages: 'external',
  format: 'esm',
  platform: 'node',
  target: 'node20',
});
await import(pathToFileURL(outfile).href);
