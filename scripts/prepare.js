// npm runs this after `npm ci`, before `npm pack`, and twice in its temporary clone when it installs from a git URL.
import {execFileSync} from 'node:child_process';
import {existsSync, lstatSync, mkdirSync, realpathSync, unlinkSync} from 'node:fs';
import {basename, join} from 'node:path';

const root = join(import.meta.dirname, '..');
const {env} = process;
// Our stdout is that of `npm pack`, which scripts read.
const run = (command, ...args) => execFileSync(command, args, {cwd: root, stdio: ['ignore', 2, 2]});

// A global install leaves out devDependencies, and passes its settings on to any npm that we start.
if (!existsSync(join(root, 'node_modules/esbuild'))) {
  const here = ['--global=false', '--location=project', `--prefix=${root}`, '--dry-run=false'];
  run('npm', 'ci', ...here, '--include=dev', '--ignore-scripts', '--no-audit', '--no-fund');
}
run(process.execPath, 'scripts/build.js', '--clean');
run(process.execPath, 'scripts/types.js');

// For `npm install -g git+…`, an inner npm links the clone into the prefix. The outer one would then unpack through
// that link, delete the clone and report success. On its run, give it back the empty folder that it had made.
const isOuter = !env._PACOTE_NO_PREPARE_;
if (isOuter && basename(root).startsWith('git-clone') && env.npm_config_global_prefix) {
  const installed = join(env.npm_config_global_prefix, 'lib/node_modules/kubectl-reconcile');
  if (existsSync(installed) && lstatSync(installed).isSymbolicLink() && realpathSync(installed) === root) {
    unlinkSync(installed);
    mkdirSync(installed);
  }
}
