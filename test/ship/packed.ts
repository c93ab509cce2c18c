import {execFile} from 'node:child_process';
import {existsSync} from 'node:fs';
import {cp, readFile, symlink} from 'node:fs/promises';
import {join} from 'node:path';
import {promisify} from 'node:util';

export const root = join(import.meta.dirname, '../..');
export const {name, version} = JSON.parse(await readFile(join(root, 'package.json'), 'utf8'));

export async function run(cwd: string, command: string, args: string[], env = {}) {
  return (await promisify(execFile)(command, args, {cwd, env: {...process.env, ...env}})).stdout;
}

export function archiveIn(source: string) {
  return join(source, 'release', `${name}-${version}.tgz`);
}

/** Packing empties dist/, which other tests are running from, so it happens in a copy, which is a git repository too. */
export async function releaseFromCopy(source: string) {
  const files = await run(root, 'git', ['ls-files', '-z', '--cached', '--others', '--exclude-standard']);
  for (const file of files.split('\0')) {
    if (file && existsSync(join(root, file))) await cp(join(root, file), join(source, file));
  }
  const author = ['-c', 'user.name=test', '-c', 'user.email=test@example.com', '-c', 'commit.gpgsign=false'];
  await run(source, 'git', ['init', '--quiet']);
  await run(source, 'git', ['add', '.']);
  await run(source, 'git', [...author, 'commit', '--quiet', '--no-verify', '--message', 'Snapshot']);
  // The install from git is the one that fetches its own build tools.
  await symlink(join(root, 'node_modules'), join(source, 'node_modules'));
  await run(source, 'npm', ['run', 'release']);
}
