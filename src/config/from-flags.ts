import {existsSync} from 'node:fs';
import {dirname, extname, isAbsolute, relative, resolve} from 'node:path';
import {shellWords} from '../judge/shell.js';
import {DURATIONS, keyOf, PATHS, WORKLOAD, type TargetWords} from './resolve.js';
import {configSchema, type Config, type TargetConfig} from './schema.js';

/** Targets are written apart. The rest are about this one run, and consent is never handed on. */
const NOT_SAVED = new Set(['files', 'kustomize', 'with', 'vary', 'dryRun', 'yes', 'output']);

/** The keys that say, in a file in `folder`, what these parsed flags say here. */
export function keysFor(flags: object, command: string[], folder: string): Partial<Config> {
  const there = relative(folder, process.cwd());
  const go = there && `cd ${shellWords([there.startsWith('.') ? there : `./${there}`])} || exit; `;
  const one = (key: string, value: unknown): unknown => {
    if (typeof value === 'number' && DURATIONS.includes(key)) return value % 1000 ? `${value}ms` : `${value / 1000}s`;
    if (typeof value !== 'string') return value;
    if (key === 'stop' || key === 'start') return go + value;
    return PATHS.includes(key) || (key === 'logs' && !isWorkload(value)) ? seenFrom(folder, value) : value;
  };
  const entries = Object.entries(flags as Record<string, unknown>)
    .map(([name, value]) => [keyOf(name), value] as const)
    .filter(([key, value]) => key in configSchema.shape && !NOT_SAVED.has(key) && value !== undefined && value !== '')
    .map(
      ([key, value]) => [key, Array.isArray(value) ? value.map((each) => one(key, each)) : one(key, value)] as const,
    );
  return {
    ...(command.length > 0 && {command: go ? `${go}exec ${shellWords(command)}` : command}),
    ...Object.fromEntries(entries),
  };
}

/** Without `vary`, which comes from the plan. */
export function targetKeysFor(words: TargetWords, folder: string): TargetConfig {
  const some = (items: string[]): string[] | undefined => (items.length > 0 ? items : undefined);
  return {
    target: words.target.join(' ') || undefined,
    kustomize: some(words.kustomize.map((path) => seenFrom(folder, path))),
    files: some(words.files.map((path) => seenFrom(folder, path))),
    with: some(words.with),
  };
}

/** `logs/app.log` may be a file that is yet to be written, and `deploy/web.v2` a workload. */
function isWorkload(logs: string): boolean {
  return WORKLOAD.test(logs) && !existsSync(extname(logs) ? dirname(logs) : logs);
}

function seenFrom(folder: string, path: string): string {
  return path === '-' || isAbsolute(path) ? path : relative(folder, resolve(path)) || '.';
}
