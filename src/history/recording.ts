import {closeSync, openSync, writeFileSync} from 'node:fs';
import {messageOf, UserError} from '../user-error.js';
import type {Entry} from './entry.js';
import {isMap, type JsonMap} from './object.js';

export const FORMAT = 'kubectl-reconcile-recording';
const VERSION = 1;

export interface Recorder {
  write(entry: Entry): void;
  /** Throws if anything could not be written. */
  close(): void;
}

/** Each entry is written at once, so a run that is killed leaves all that it saw, and a slow disk piles nothing up. */
export function startRecording(path: string, onFailure: () => void = () => {}): Recorder {
  const refusal = (error: unknown): UserError =>
    new UserError(`cannot write the recording ${path} (${messageOf(error)}). Give --record another path.`);
  let file: number | undefined;
  let failure: UserError | undefined;
  try {
    file = openSync(path, 'w', 0o600);
    writeFileSync(file, `${JSON.stringify({format: FORMAT, version: VERSION})}\n`);
  } catch (error) {
    if (file !== undefined) closeSync(file);
    throw refusal(error);
  }
  return {
    write(entry) {
      if (file === undefined || failure) return;
      try {
        writeFileSync(file, `${JSON.stringify(entry)}\n`);
      } catch (error) {
        failure = refusal(error);
        onFailure();
      }
    },
    close() {
      if (file !== undefined) closeSync(file);
      file = undefined;
      if (failure) throw failure;
    },
  };
}

export function checkHeader(header: unknown, path: string): void {
  if (!isMap(header) || header.format !== FORMAT) {
    throw new UserError(`${path} is not a recording. Make one with --record.`);
  }
  if (header.version !== VERSION) {
    const version = JSON.stringify(header.version);
    throw new UserError(`${path} has format version ${version}, and this program reads ${VERSION}. Upgrade it.`);
  }
}

/** What the judge can't do without, for each type of entry. */
const SHAPES: Record<Entry['type'], (entry: JsonMap) => boolean> = {
  run: ({settings, subject}) =>
    typeof subject === 'string' && isMap(settings) && typeof settings.timeoutMs === 'number',
  object: ({resource, object}) =>
    typeof resource === 'string' &&
    isMap(object) &&
    typeof object.kind === 'string' &&
    typeof object.apiVersion === 'string' &&
    isMap(object.metadata),
  write: ({resource, code}) => typeof resource === 'string' && typeof code === 'number',
  metrics: ({rises}) => Array.isArray(rises),
  limit: ({message}) => typeof message === 'string',
  trial: ({aliases}) => isMap(aliases),
  check: ({expected}) => isMap(expected),
  source: ({name}) => typeof name === 'string',
  gap: ({since}) => typeof since === 'number',
  controller: ({event}) => typeof event === 'string',
  scenario: ({name}) => typeof name === 'string',
  step: ({trial}) => typeof trial === 'string',
  field: ({values}) => Array.isArray(values),
  fault: ({effects}) => typeof effects === 'number',
  shrunk: ({repeats}) => Array.isArray(repeats),
  snapshot: ({id}) => typeof id === 'number',
  'trial-end': ({trial}) => typeof trial === 'string',
  end: ({reason}) => typeof reason === 'string',
};

export function isEntry(value: unknown): value is Entry {
  if (!isMap(value) || typeof value.type !== 'string' || !Object.hasOwn(SHAPES, value.type)) return false;
  return typeof value.seq === 'number' && typeof value.at === 'number' && SHAPES[value.type as Entry['type']](value);
}
