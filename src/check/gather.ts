import {UserError} from '../user-error.js';
import type {Input} from './inputs.js';
import {readInput, type ReadOptions} from './read-input.js';

const EXPECTED =
  'Expected a recording made with --record, a Kubernetes audit log (native, or exported from EKS, GKE, AKS or ' +
  "OpenShift as JSON), or a controller's log, each as text or gzip. Unpack any other archive first.";

/** Reads every input. A folder may hold other files too, but each argument must give something. */
export async function gather(paths: string[], inputs: Input[], options: ReadOptions): Promise<void> {
  const {evidence, signal} = options;
  const skipped: string[] = [];
  const barren = new Set(inputs.length === 0 ? paths : inputs.flatMap(({folder}) => folder ?? []));
  for (const input of inputs) {
    const recognised = await readInput(input, options);
    if (signal.aborted)
      return evidence.limit('Reading was interrupted, so only part of the evidence was judged.', true);
    if (recognised) barren.delete(input.folder ?? '');
    else if (input.folder === undefined) throw new UserError(`nothing in ${input.name} is recognisable. ${EXPECTED}`);
    else skipped.push(input.name);
  }
  for (const folder of barren) throw new UserError(`no file in ${folder} is recognisable. ${EXPECTED}`);
  if (skipped.length === 0) return;
  const more = skipped.length > 5 ? ` and ${skipped.length - 5} more` : '';
  evidence.limit(`Skipped, with nothing recognisable: ${skipped.slice(0, 5).join(', ')}${more}.`);
}
