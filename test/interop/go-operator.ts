import {execFile} from 'node:child_process';
import {mkdtempSync, rmSync} from 'node:fs';
import {tmpdir} from 'node:os';
import {join} from 'node:path';
import {promisify} from 'node:util';
import {afterAll, beforeAll} from 'vitest';

export const folder = join(import.meta.dirname, 'operator-go');

/** Builds the operator for the tests of one file. `scratch` is a folder that goes when they end. */
export function useGoOperator() {
  const scratch = mkdtempSync(join(tmpdir(), 'operator-go-'));
  const binary = join(scratch, 'operator');
  // With no debug information, linking is much quicker.
  beforeAll(() => promisify(execFile)('go', ['build', '-ldflags=-s -w', '-o', binary, './cmd'], {cwd: folder}));
  afterAll(() => rmSync(scratch, {recursive: true, force: true}));
  return {binary, scratch};
}
