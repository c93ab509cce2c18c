import {randomUUID} from 'node:crypto';
import {fstatSync, realpathSync, renameSync, rmSync, statSync, writeFileSync, type Stats} from 'node:fs';
import {basename, dirname, join, resolve, sep} from 'node:path';
import {whyUnwritable} from '../../files/unwritable.js';
import {UserError} from '../../model/user-error.js';

/** The other files of a run, which no report may replace. */
export interface OtherFiles {
  /** `-` is stdin. */
  inputs: Array<string | undefined>;
  /** Paths that may be folders. Every file in such a folder is an input or, with `only`, every file with that extension. */
  folders?: {paths: string[]; only?: string};
  record?: string;
}

/** Rejects, before the run starts, a path that can't be written or that would overwrite another file of the run. */
export function checkDestination(path: string, {inputs, folders, record}: OtherFiles): void {
  const refuse = (why: string): never => {
    throw new UserError(`--report ${path} ${why}. Give it another path.`);
  };
  const [resolved, existing] = [resolvedPath(path), statOf(path)];
  const isSame = (other: string): boolean => {
    const stats = statOf(other);
    return (
      resolvedPath(other) === resolved || (!!existing && stats?.ino === existing.ino && stats.dev === existing.dev)
    );
  };
  if (existing && !existing.isFile()) refuse(existing.isDirectory() ? 'is a folder' : 'is not a regular file');
  if (record && isSame(record)) refuse('is also the --record file');
  for (const input of [...inputs, ...(folders?.paths ?? [])]) {
    if (input && isSame(input)) refuse(`would overwrite ${input === '-' ? 'stdin' : input}, an input`);
  }
  if (folders && resolved.endsWith(folders.only ?? '')) {
    const folder = folders.paths.find((each) => resolved.startsWith(resolvedPath(each) + sep));
    if (folder !== undefined) refuse(`is in ${folder}, whose files are inputs`);
  }
  // The test file is not empty, because an empty file can be created even on a full disk.
  withTemporaryFile(path, (temporary) => writeFileSync(temporary, '\n', {flag: 'wx'}));
}

/** A reader sees the old file or the new one, never a part. Synchronous, so that no signal handler runs in between. */
export function writeWhole(path: string, text: string): void {
  withTemporaryFile(path, (temporary) => {
    writeFileSync(temporary, text, {flag: 'wx', flush: true, mode: statOf(path)?.mode});
    renameSync(temporary, resolvedPath(path));
  });
}

/** A rename is atomic only within one file system, so the temporary file is in the same folder. */
function withTemporaryFile(path: string, use: (temporary: string) => void): void {
  const temporary = join(dirname(resolvedPath(path)), `.report-${randomUUID()}.tmp`);
  try {
    use(temporary);
  } catch (error) {
    const kept = statOf(path) ? ' The file there is from an earlier run.' : '';
    throw new UserError(`cannot write the report ${path}: ${whyUnwritable(error)}.${kept} Give --report another path.`);
  } finally {
    if (statOf(temporary)) rmSync(temporary);
  }
}

/** With links followed, whether or not the file exists yet. */
function resolvedPath(path: string): string {
  if (statOf(path)?.isFile() || statOf(path)?.isDirectory()) return realPathOf(path);
  return join(realPathOf(dirname(path)), basename(path));
}

function realPathOf(path: string): string {
  try {
    return realpathSync(path);
  } catch {
    return resolve(path);
  }
}

function statOf(path: string): Stats | undefined {
  try {
    return path === '-' ? fstatSync(0) : statSync(path);
  } catch {
    return undefined;
  }
}
