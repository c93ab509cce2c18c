import {randomUUID} from 'node:crypto';
import {fstatSync, realpathSync, renameSync, rmSync, statSync, writeFileSync, type Stats} from 'node:fs';
import {basename, dirname, join, resolve, sep} from 'node:path';
import {whyUnwritable} from '../../unwritable.js';
import {UserError} from '../../user-error.js';

/** The other files of a run, which no report may replace. */
export interface OtherFiles {
  /** `-` is stdin. */
  inputs: Array<string | undefined>;
  /** Those of the paths that are folders have all their files read or, with `only`, those with that extension. */
  folders?: {paths: string[]; only?: string};
  record?: string;
}

/** Refuses now what would otherwise fail, or do harm, only when the run is over. */
export function checkDestination(path: string, {inputs, folders, record}: OtherFiles): void {
  const refuse = (why: string): never => {
    throw new UserError(`--report ${path} ${why}. Give it another path.`);
  };
  const [place, existing] = [placeOf(path), statOf(path)];
  const isSame = (other: string): boolean => {
    const stats = statOf(other);
    return placeOf(other) === place || (!!existing && stats?.ino === existing.ino && stats.dev === existing.dev);
  };
  if (existing && !existing.isFile()) refuse(existing.isDirectory() ? 'is a folder' : 'is not a regular file');
  if (record && isSame(record)) refuse('is also the --record file');
  for (const input of [...inputs, ...(folders?.paths ?? [])]) {
    if (input && isSame(input)) refuse(`would overwrite ${input === '-' ? 'stdin' : input}, an input`);
  }
  if (folders && place.endsWith(folders.only ?? '')) {
    const folder = folders.paths.find((each) => place.startsWith(placeOf(each) + sep));
    if (folder !== undefined) refuse(`is in ${folder}, whose files are inputs`);
  }
  // An empty file would fit on a full disk.
  besides(path, (temporary) => writeFileSync(temporary, '\n', {flag: 'wx'}));
}

/** A reader sees the old file or the new one, never a part. Synchronous, so that no signal's handler comes between. */
export function writeWhole(path: string, text: string): void {
  besides(path, (temporary) => {
    writeFileSync(temporary, text, {flag: 'wx', flush: true, mode: statOf(path)?.mode});
    renameSync(temporary, placeOf(path));
  });
}

/** A rename is atomic only within one file system, so the temporary file lies beside the real one. */
function besides(path: string, use: (temporary: string) => void): void {
  const temporary = join(dirname(placeOf(path)), `.report-${randomUUID()}.tmp`);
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
function placeOf(path: string): string {
  if (statOf(path)?.isFile() || statOf(path)?.isDirectory()) return realOf(path);
  return join(realOf(dirname(path)), basename(path));
}

function realOf(path: string): string {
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
