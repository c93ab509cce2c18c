import {closeSync, openSync, writeFileSync} from 'node:fs';
import {whyUnwritable} from '../unwritable.js';
import {UserError} from '../user-error.js';
import type {Entry} from './entry.js';
import {isMap} from './object.js';

export const FORMAT = 'kubectl-reconcile-recording';
const VERSION = 1;
export const HEADER = JSON.stringify({format: FORMAT, version: VERSION});

export interface Recorder {
  write(entry: Entry): void;
  /** Throws if anything could not be written. */
  close(): void;
}

/** Each entry is written at once, so a run that is killed leaves all that it saw, and a slow disk piles nothing up. */
export function startRecording(path: string, onFailure: () => void = () => {}): Recorder {
  const refusal = (error: unknown): UserError =>
    new UserError(`cannot write the recording ${path}: ${whyUnwritable(error)}. Give --record another path.`);
  let file: number | undefined;
  let failure: UserError | undefined;
  try {
    file = openSync(path, 'w', 0o600);
    writeFileSync(file, `${HEADER}\n`);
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
      try {
        if (file !== undefined) closeSync(file);
      } catch (error) {
        // A network file system may find that it is full only now.
        failure ??= refusal(error);
      }
      file = undefined;
      if (failure) throw failure;
    },
  };
}

export function checkHeader(header: unknown, path: string): void {
  if (!isMap(header) || header.format !== FORMAT) {
    throw new UserError(`${path} is not a recording. Make one with --record.`);
  }
  const {version} = header;
  if (version === VERSION) return;
  throw new UserError(
    typeof version === 'number' && version > VERSION
      ? `${path} has format version ${version}, and this kubectl-reconcile reads only version ${VERSION}. Upgrade it.`
      : `${path} has no valid format version. Its first line should be ${HEADER}`,
  );
}
