import {existsSync} from 'node:fs';
import {homedir} from 'node:os';
import {dirname, isAbsolute, join, resolve} from 'node:path';
import {parseDuration} from '../commands/duration.js';
import type {ConfigFile} from './find.js';
import type {Config, TargetConfig, VaryConfig} from './schema.js';

/** A target as flags would give it. */
export interface TargetWords {
  target: string[];
  files: string[];
  kustomize: string[];
  with: string[];
  vary: string[];
}

export const PATHS = [
  'assets',
  'auditLog',
  'record',
  'report',
  'kubeconfig',
  'certificateAuthority',
  'clientCertificate',
  'clientKey',
];
export const DURATIONS = ['timeout', 'quietPeriod', 'shrinkTime', 'requestTimeout'];
export const WORKLOAD = /^\w[\w.-]*\/[\w.-]+$/;

export function keyOf(flag: string): string {
  return flag === 'filename' ? 'files' : flag.replace(/-(\w)/g, (_, letter: string) => letter.toUpperCase());
}

/** A key's value as its flag would have parsed it, and as seen from the current folder. */
export function flagValue(file: ConfigFile, key: string, multiple: boolean): unknown {
  const one = (value: unknown): unknown => {
    if (typeof value !== 'string') return value;
    if (DURATIONS.includes(key)) return parseDuration(/^\d+$/.test(value) ? `${value}s` : value);
    if (key === 'stop' || key === 'start') return goToFolder(file) + value;
    if (key === 'logs') return WORKLOAD.test(value) && !existsSync(locate(file, value)) ? value : locate(file, value);
    return PATHS.includes(key) ? locate(file, value) : value;
  };
  const value = file.config[key as keyof Config];
  return multiple ? [value].flat().map(one) : one(value);
}

/** The controller's command, which runs in the file's folder. */
export function commandOf(file: ConfigFile): string[] {
  const {command = []} = file.config;
  const go = goToFolder(file);
  if (typeof command === 'string') return ['/bin/sh', '-c', go + command];
  return go && command.length > 0 ? ['/bin/sh', '-c', `${go}exec "$@"`, 'sh', ...command] : command;
}

export function targetsOf(file: ConfigFile): TargetWords[] {
  const {config} = file;
  const listed: TargetConfig[] = config.targets ?? [{target: config.target}];
  return listed
    .map((own) => ({
      target: own.target?.trim().split(/\s+/) ?? [],
      files: [...new Set([config.files ?? [], own.files ?? []].flat().map((path) => locate(file, path)))],
      kustomize: [...new Set([config.kustomize ?? [], own.kustomize ?? []].flat().map((path) => locate(file, path)))],
      with: [...new Set([config.with ?? [], own.with ?? []].flat())],
      vary: [config.vary ?? [], own.vary ?? []].flat().map(varyText),
    }))
    .filter(({target, files, kustomize}) => target.length + files.length + kustomize.length > 0);
}

function varyText(vary: VaryConfig): string {
  if (typeof vary === 'string') return vary;
  return `${vary.object ? `${vary.object}:` : ''}${vary.path}=${JSON.stringify(vary.values).slice(1, -1)}`;
}

function locate(file: ConfigFile, path: string): string {
  if (path.startsWith('~/')) return join(homedir(), path.slice(2));
  return path === '-' || isAbsolute(path) ? path : join(dirname(file.path), path);
}

function goToFolder(file: ConfigFile): string {
  const folder = resolve(dirname(file.path));
  return folder === process.cwd() ? '' : `cd '${folder.replaceAll("'", "'\\''")}' || exit; `;
}
