// Bundles src/ into dist/. Commands load their engines lazily, so splitting keeps `--help` quick.
import {rm} from 'node:fs/promises';
import {join} from 'node:path';
import {build} from 'esbuild';

const root = join(import.meta.dirname, '..');
if (process.argv.includes('--clean')) await rm(join(root, 'dist'), {recursive: true, force: true});

await build({
  absWorkingDir: root,
  entryPoints: {cli: 'src/cli.ts'},
  outdir: 'dist',
  bundle: true,
  splitting: true,
  format: 'esm',
  platform: 'node',
  target: 'node20',
  external: ['typescript'],
  banner: {
    js: "import {createRequire as __createRequire} from 'node:module'; const require = __createRequire(import.meta.url);",
  },
  logLevel: 'warning',
});
