// Node 20 can't run TypeScript, so this bundles scripts/matrix/ and runs that.
import {join} from 'node:path';
import {pathToFileURL} from 'node:url';
import {build} from 'esbuild';

const root = join(import.meta.dirname, '..');
// Two folders below the root, like the sources, which find the root from where they are.
const outfile = join(root, 'node_modules', '.cache', 'matrix.mjs');
await build({
  absWorkingDir: root,
  entryPoints: ['scripts/matrix/main.ts'],
  outfile,
  bundle: true,
  packages: 'external',
  format: 'esm',
  platform: 'node',
  target: 'node20',
});
await import(pathToFileURL(outfile).href);
