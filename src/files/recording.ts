import {closeSync, openSync, writeFileSync} from 'node:fs';
import {escapeCiCommands} from '../model/ci-commands.js';
import {whyUnwritable} from './unwritable.js';
import {UserError} from '../model/user-error.js';
import type {Entry} from '../model/entry.js';
import {isMap} from '../model/object.js';
import {reviseLines} from './revise-lines.js';

export const FORMAT = 'kubectl-reconcile-recording';
const VERSION = 1;
export const HEADER = JSON.stringify({format: FORMAT, version: VERSION});

export interface Recorder {
  write(entry: Entry): void;
  /**
   * Throws if anything could not be written. With `revise`, each entry that was written is replaced by what it gives.
   */
  close(revise?: (entry: Entry) => Entry): void;
}

/** Each entry is written at once, so a killed run loses nothing, and a slow disk builds no queue in memory. */
export function startRecording(path: string, onFailure: () => void = () => {}): Recorder {
  const writeError = (error: unknown): UserError =>
    new UserError(`cannot write the recording ${path}: ${whyUnwritable(error)}. Give --record another path.`);
  let file: number | undefined;
  let failure: UserError | undefined;
  try {
    file = openSync(path, 'w', 0o600);
    writeFileSync(file, `${HEADER}\n`);
  } catch (error) {
    if (file !== undefined) closeSync(file);
    throw writeError(error);
  }
  return {
    write(entry) {
      if (file === undefined || failure) return;
      try {
        writeFileSync(file, `${lineOf(entry)}\n`);
      } catch (error) {
        failure = writeError(error);
        onFailure();
      }
    },
    close(revise) {
      const wasOpen = file !== undefined;
      try {
        if (file !== undefined) closeSync(file);
      } catch (error) {
        // A network file system may find that it is full only now.
        failure ??= writeError(error);
      }
      file = undefined;
      try {
        if (revise && wasOpen) reviseLines(path, (line) => revised(line, revise));
      } catch (error) {
        failure = new UserError(
          `cannot rewrite the recording ${path}: ${whyUnwritable(error)}. It may hold a Secret's value: delete it.`,
        );
      }
      if (failure) throw failure;
    },
  };
}

/** CI commands are escaped, because the recording may go to /dev/stdout and so into a CI log. */
function lineOf(entry: Entry): string {
  const json = JSON.stringify(entry);
  return json.includes('##') ? escapeCiCommands(json) : json;
}

function revised(line: string, revise: (entry: Entry) => Entry): string {
  if (line === HEADER) return line;
  const entry = JSON.parse(line) as Entry;
  const result = revise(entry);
  return result === entry ? line : lineOf(result);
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
