import {diffObjects, type FieldChange} from '../../model/diff.js';
import type {Entry, EntryOf} from '../../model/entry.js';
import type {Json, KubeObject} from '../../model/object.js';
import type {BurstNotice, ChangeNotice, ConflictNotice} from '../../model/notice.js';
import {observedGeneration} from '../../judge/conditions.js';
import {showRequest} from '../../judge/writes/attempt.js';
import {printable} from '../../model/printable.js';
import {showCount, showElapsed} from '../../model/words.js';
import type {DiffRow, Mark} from './mark.js';

/** A mark's content, without its position. */
export type Caption = Omit<Mark, 'seq' | 'at' | 'lane'>;

const MOST_FIELDS = 40;
const LONGEST_TEXT = 400;
const EVENTS = {
  listed: 'Existed before the run',
  added: 'Created',
  modified: 'Changed',
  deleted: 'Deleted',
  released: 'No longer followed',
};
const EXPECTED = {
  healthy: 'healthy',
  fresh: 'like a fresh object',
  gone: 'deleted, with everything that was created for it',
};

export function clip(text: string): string {
  return printable(text.length > LONGEST_TEXT ? `${text.slice(0, LONGEST_TEXT)}…` : text);
}

export function captionOfObject({event, object}: EntryOf<'object'>, change: ChangeNotice | undefined): Caption {
  const fields = event === 'added' || event === 'listed' ? contentOf(object) : (change?.diff ?? []);
  return {
    kind: event === 'listed' || event === 'released' ? 'note' : 'change',
    title: change?.class ? `${EVENTS[event]}: ${change.class}` : EVENTS[event],
    writer: change?.writer,
    diff: fields.slice(0, MOST_FIELDS).map(({path, before, after}): DiffRow => [clip(path), show(before), show(after)]),
    notes: fields.length > MOST_FIELDS ? [`${showCount(fields.length - MOST_FIELDS, 'more field')} not shown.`] : [],
    version: object.metadata.resourceVersion,
    generation: object.metadata.generation,
    observed: observedGeneration(object),
    gone: event === 'deleted' || event === 'released' || undefined,
  };
}

export function captionOfWrite(write: EntryOf<'write'>): Caption {
  const {code, rejection, noop, agent, user, sentVersion, storedVersion} = write;
  const answer = rejection ? `${code} ${rejection.reason}` : noop ? 'accepted, and changed nothing' : 'accepted';
  return {
    kind: code < 400 ? 'request' : 'refusal',
    title: `Request: ${showRequest(write)}, ${answer}`,
    // The default field manager, so that a request and its change get one colour.
    writer: agent?.split('/', 1)[0] ?? user,
    notes: [rejection?.message, sentVersion && `Sent resourceVersion ${sentVersion}.`].filter(isText),
    version: noop ? undefined : storedVersion,
  };
}

export function captionOfConflict(notice: ConflictNotice): Caption {
  const {reason, client, message, source, explanation} = notice;
  const winner = explanation?.winner;
  return {
    kind: 'conflict',
    title: `409 ${reason}: ${showRequest(notice)}`,
    writer: client,
    notes: [
      message,
      explanation && explanation.cause !== 'unknown' && `Cause: ${explanation.cause} (${explanation.certainty}).`,
      winner ? `Lost to ${winner.client}.` : 'The write that won was not seen.',
      `Source: ${source}.`,
    ].filter(isText),
    beatenBy: winner?.seq,
  };
}

export function captionOfBurst({changes, durationMs, writers, generations, generationsSkipped}: BurstNotice): Caption {
  return {
    kind: 'burst',
    title: `Burst: ${showCount(changes, 'change')} in ${showElapsed(durationMs)}`,
    notes: [
      writers.length > 0 && `Written by ${writers.join(', ')}.`,
      generations && `${showCount(generations, 'generation')}.`,
      generationsSkipped && `observedGeneration skipped ${generationsSkipped}, which is correct.`,
    ].filter(isText),
  };
}

/** For the entries that belong to no object. */
export function captionOfEvent(entry: Entry): Caption | undefined {
  switch (entry.type) {
    case 'step':
      return {kind: entry.fault ? 'fault' : 'step', title: `${entry.fault ? 'Fault' : 'Step'}: ${entry.text}`};
    case 'fault':
      return {kind: 'note', title: `End of the fault ${entry.fault}: ${showCount(entry.effects, 'effect')}`};
    case 'check':
      return {
        kind: 'check',
        title: `Check: is it ${EXPECTED[entry.expected.state]}?`,
        notes: [`Made after waiting ${showElapsed(entry.waitedMs)}.`],
      };
    case 'trial-end':
      return {kind: 'note', title: 'End of the trial', notes: [entry.skipped, entry.abandoned].filter(isText)};
    case 'controller':
      return {
        kind: 'note',
        title: `Controller ${entry.event}`,
        notes: [entry.how, ...(entry.output ?? [])].filter(isText),
      };
    case 'gap':
      return {kind: 'gap', title: `Gap: changes to ${entry.resource} may have been missed`, notes: [entry.reason]};
    case 'resumed':
      return {
        kind: 'note',
        title: `The watch on ${entry.resource} is back after ${showElapsed(entry.at - entry.since)}`,
      };
    default:
      return undefined;
  }
}

function contentOf(object: KubeObject): FieldChange[] {
  const {apiVersion, kind, metadata} = object;
  return diffObjects({apiVersion, kind, metadata}, object);
}

function show(value: Json | undefined): string {
  return value === undefined ? '' : clip(JSON.stringify(value));
}

function isText(value: unknown): value is string {
  return typeof value === 'string' && value !== '';
}
