import {classOfPath, isContent} from '../../model/diff.js';
import type {Intent} from '../../model/intent.js';
import {nameOf} from '../../model/object.js';
import type {Tree} from '../tree.js';
import {showList} from '../../model/words.js';
import type {Difference} from './compare.js';

const MOST_IGNORED = 4;
const DERIVE = 'Derive every child from the latest spec on every reconcile.';
const EDGE_TRIGGERED = `Likely cause: the controller acts on each event rather than on the state, so a missed event is never handled. ${DERIVE}`;
const RIVAL =
  'This happens only when another client writes too. Retry after a 409, and read what is stored instead of assuming that your write won.';

/** A finding shows a trial with a fault only if no trial without one failed, so the fault is part of the cause. */
const AFTER_FAULT: Record<string, string> = {
  offline: EDGE_TRIGGERED,
  missed: EDGE_TRIGGERED,
  lag: "Likely cause: the controller compared with a stale cache and never looked again. Watch the child's kind, and reconcile its owner on every change.",
  conflict: RIVAL,
  contention: RIVAL,
  errors:
    'Likely cause: a failed request was taken for a success, or for NotFound. Return the error, and resume from what is stored.',
  relist:
    'Likely cause: a relist shows an object that was replaced as a mere update, and skips what lay between. Compare UIDs too, and reconcile from the state.',
  crash:
    'Likely cause: one write records that another is done before it is. Order the writes so that the controller can resume after a crash between any two.',
};

/** What to change, with a cause only where the trial shows one. */
export function adviceFor(tree: Tree, topmost: Difference): string {
  const scenario = tree.trial?.scenario ?? '';
  if (scenario === 'relist' && tree.faulted) return AFTER_FAULT[scenario] ?? DERIVE;
  if (scenario === 'recreate' || (tree.action === 'create' && tree.editedFields.length === 0 && tree.settledAtStep > 0))
    return 'The new object inherits state from the deleted one. Look for state that is kept by name and not by UID.';
  if (tree.steps.length === 1 && tree.action === 'create')
    return 'This object was only created, as the others were earlier. Either timing decides, or the controller carries something from one object to the next, such as a global variable.';
  if (tree.action === 'upgrade')
    return 'The old version made this object, and the new one did not bring it up to date. Compare each child with what the spec asks for on every reconcile, and remove what only the old version made.';
  if (tree.faulted) return AFTER_FAULT[scenario] ?? DERIVE;
  const isPlainUpdate = tree.action === 'update' && tree.settledAtStep === tree.steps.length - 1;
  return (
    unwatchedInput(tree) ??
    (isPlainUpdate
      ? afterPlainUpdate(tree, topmost)
      : `An update may have been dropped, or compared with a stale cache. ${DERIVE}`)
  );
}

/** For a single update to a settled object, where no race can be the cause. */
function afterPlainUpdate({editedFields, steps}: Tree, {type, subject}: Difference): string {
  const last = editedFields.filter(({step}) => step === steps.length);
  const fields = showList(last.map(({path}) => path)) || 'the spec';
  if (type === 'extra')
    return `It was made for the earlier ${fields}, and was not deleted when that changed. List the children by owner, and delete those that the latest spec doesn't ask for.`;
  if (type === 'value' && last.length > 0 && last.every(({after}) => after === undefined))
    return `Removing ${fields} left its earlier value in place. Build the whole child from the latest spec, or apply it, so that removed fields are deleted.`;
  return `One update to ${fields}, with no fault or race, did not reach ${nameOf(subject.source)}. ${DERIVE}`;
}

/** The advice for a tree in which an input was the last thing to change. */
function unwatchedInput(tree: Tree): string | undefined {
  const [last] = [...tree.members.values()].sort((a, b) => b.seq - a.seq);
  if (last?.role !== 'input') return undefined;
  const {kind, metadata} = last.object;
  const filter =
    metadata.generation === undefined
      ? ' It has no generation, so a GenerationChangedPredicate drops its updates.'
      : '';
  return `Likely cause: the controller does not watch for changes to ${kind} ${metadata.name}; it did not react to the last one. Watch it, and reconcile whatever reads it.${filter}`;
}

/** What would make these differences intended. It never ignores what follows from a field that the trial changed. */
export function declarationFor({editedFields, target, faulted}: Tree, differences: Difference[]): Intent | undefined {
  const [topmost] = differences;
  if (topmost?.type === 'extra') return {retained: [topmost.object.kind]};
  if (differences.every((each) => isBookkeeping(each, editedFields))) {
    const fields = differences.map(({object: {kind}, path = ''}) => ({kind, path: anyItem(path)}));
    const ignore = [...new Map(fields.map((field) => [`${field.kind} ${field.path}`, field])).values()];
    return ignore.length <= MOST_IGNORED ? {ignore} : undefined;
  }
  const [only, ...more] = editedFields;
  if (!only || more.length > 0 || faulted || only.kind !== target?.object.kind) return undefined;
  return {creationOnly: [{kind: only.kind, path: anyItem(only.path)}]};
}

/** A difference in status or metadata that has neither the name nor a value of a field that the trial changed. */
function isBookkeeping({type, segments, expected, actual}: Difference, editedFields: Tree['editedFields']): boolean {
  const shown = [expected, actual].flatMap((value) => (value === undefined ? [] : textOf(value)));
  const follows = editedFields.some(
    (edit) =>
      edit.segments.at(-1) === segments.at(-1) ||
      [edit.before, edit.after].some((each) => shown.includes(textOf(each))),
  );
  return type === 'value' && !isContent(classOfPath(segments)) && !follows;
}

function textOf(value: unknown): string {
  return typeof value === 'string' ? value : JSON.stringify(value);
}

function anyItem(path: string): string {
  return path.replace(/\[\d+\]/g, '[*]');
}
