import {existsSync} from 'node:fs';
import {homedir} from 'node:os';
import {dirname, extname, isAbsolute, join, relative, resolve} from 'node:path';
import {shellWords} from '../../model/shell.js';
import type {Option} from '../options/option.js';

const WORKLOAD = /^\w[\w.-]*\/[\w.-]+$/;

interface Conversion {
  /** A value from a file in `folder`, as seen from the current folder. */
  read(value: string, folder: string): string;
  /** The reverse. */
  write(value: string, folder: string): string;
}

const path: Conversion = {
  read(value, folder) {
    if (value.startsWith('~/')) return join(homedir(), value.slice(2));
    return value === '-' || isAbsolute(value) ? value : join(folder, value);
  },
  write: (value, folder) => (value === '-' || isAbsolute(value) ? value : relative(folder, resolve(value)) || '.'),
};

/** For each sort of value that means something else in another folder. */
export const RELATIVE: Record<NonNullable<Option['relative']>, Conversion> = {
  path,
  // What is not on disk may be a chart in a repository, as in `oci://…` or `repo/name`.
  chart: {
    read: (value, folder) =>
      /^[.~]/.test(value) || existsSync(path.read(value, folder)) ? path.read(value, folder) : value,
    write: (value, folder) => (existsSync(value) ? path.write(value, folder) : value),
  },
  log: {
    read: (value, folder) =>
      WORKLOAD.test(value) && !existsSync(path.read(value, folder)) ? value : path.read(value, folder),
    // `logs/app.log` may be a file that is yet to be written, and `deploy/web.v2` a workload.
    write: (value, folder) =>
      WORKLOAD.test(value) && !existsSync(extname(value) ? dirname(value) : value) ? value : path.write(value, folder),
  },
  plan: {
    read: (value, folder) => (value.startsWith('{') ? value : path.read(value, folder)),
    write: (value, folder) => (value.startsWith('{') ? value : path.write(value, folder)),
  },
  shell: {
    read(value, folder) {
      const there = resolve(folder);
      return there === process.cwd() ? value : `cd '${there.replaceAll("'", "'\\''")}' || exit; ${value}`;
    },
    write(value, folder) {
      const here = relative(folder, process.cwd());
      return here ? `cd ${shellWords([here.startsWith('.') ? here : `./${here}`])} || exit; ${value}` : value;
    },
  },
};
