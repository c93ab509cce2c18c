import {UserError} from '../../model/user-error.js';
import type {Input} from './inputs.js';
import {readInput, type ReadOptions} from './read-input.js';

const EXPECTED =
  "Expected a recording made with --record, a Kubernetes audit log, a controller's log or Events. Logs may be a log " +
  "store's export in JSON. Save them as UTF-8 or as UTF-16 with a byte-order mark, gzipped or not. " +
  'Unpack any other archive first.';

/**
 * Reads every input. A folder may contain other files too, but each argument must have at least one recognised file.
 */
export async function readInputs(paths: string[], inputs: Input[], options: ReadOptions): Promise<void> {
  const {evidence, signal} = options;
  const skipped: string[] = [];
  const unrecognised = new Set(inputs.length === 0 ? paths : inputs.flatMap(({folder}) => folder ?? []));
  for (const input of inputs) {
    const recognised = await readInput(input, options);
    if (signal.aborted)
      return evidence.addCoverageNote('Reading was interrupted, so only part of the evidence was judged.', true);
    if (recognised) unrecognised.delete(input.folder ?? '');
    else if (input.folder === undefined) throw new UserError(`nothing in ${input.name} is recognisable. ${EXPECTED}`);
    else skipped.push(input.name);
  }
  for (const folder of unrecognised) throw new UserError(`no file in ${folder} is recognisable. ${EXPECTED}`);
  if (skipped.length === 0) return;
  const more = skipped.length > 5 ? ` and ${skipped.length - 5} more` : '';
  evidence.addCoverageNote(`Skipped files in no known format: ${skipped.slice(0, 5).join(', ')}${more}.`);
}
