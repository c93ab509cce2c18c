// Bundles src/ into dist/. Commands load their engines lazily, so splitting keeps `--help` quick.
import {mkdir, rename, rm, writeFile} from 'node:fs/promises';
import {join} from 'node:path';
import {build} from 'esbuild';
import {NOTICES, noticesOf} from './notices.js';

const root = join(import.meta.dirname, '..');
if (process.argv.includes('--clean')) await rm(join(root, 'dist'), {recursive: true, force: true});

const {outputFiles, metafile} = await build({
  absWorkingDir: root,
  entryPoints: {cli: 'src/cli/main.ts', index: 'src/index.ts', 'demo-controller': 'src/demo/main.ts'},
  outdir: 'dist',
  bundle: true,
  splitting: true,
  format: 'esm',
  platform: 'node',
  target: 'node20',
  external: ['typescript'],
  // Its build for Node reads process.env at every token, which is slow, and prints the token if LOG_TOKENS is set.
  alias: {yaml: './node_modules/yaml/browser/index.js'},
  banner: {
    js: "import {createRequire as __createRequire} from 'node:module'; const require = __createRequire(import.meta.url);",
  },
  logLevel: 'warning',
  write: false,
  metafile: true,
});

// The HTML report inlines these.
const page = await build({
  absWorkingDir: root,
  entryPoints: ['src/report/html/browser/page.ts', 'src/report/html/browser/page.css'],
  outdir: 'dist',
  bundle: true,
  minify: true,
  target: 'es2022',
  logLevel: 'warning',
  write: false,
  metafile: true,
});
outputFiles.unshift(...page.outputFiles);

// A program that is running from dist/ must never load half a file, nor an entry point whose chunks aren't there yet.
await mkdir(join(root, 'dist'), {recursive: true});
const isEntry = ({path}) => Number(!/-\w{8}\.js$/.test(path));
for (const {path, contents} of outputFiles.toSorted((a, b) => isEntry(a) - isEntry(b))) {
  await writeFile(`${path}.${process.pid}`, contents);
  await rename(`${path}.${process.pid}`, path);
}

// Every bundle's metafile belongs in this list.
await writeFile(join(root, 'dist', NOTICES), noticesOf(root, [metafile, page.metafile]));
