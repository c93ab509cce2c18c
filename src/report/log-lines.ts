import type {FieldChange} from '../model/diff.js';
import type {Json} from '../model/object.js';
import type {Address} from '../model/write.js';
import type {BurstNotice, ChangeNotice, ConflictNotice, Notice} from '../model/notice.js';
import {printable} from '../model/printable.js';
import type {Colour, Style} from './style.js';
import {clip, wrap} from '../model/lines.js';
import {showCount, showElapsed, showList, showRef} from '../model/words.js';

export interface LogLine {
  at: number;
  tag: string;
  text: string;
  details?: string[];
  diff?: FieldChange[];
}

const MOST_FIELDS = 3;
const TAG_WIDTH = 'metadata-only'.length;
const INDENT = ' '.repeat('00:00:00.0 '.length + 2);
const COLOURS: Record<string, Colour> = {
  spec: 'cyan',
  data: 'cyan',
  added: 'blue',
  deleted: 'blue',
  burst: 'magenta',
  churn: 'magenta',
  Conflict: 'yellow',
  AlreadyExists: 'yellow',
  converged: 'green',
  gap: 'red',
  'field-fight': 'red',
  'hot-loop': 'red',
  'write-stuck': 'red',
  stopped: 'green',
};

export function describeNotice(notice: Notice, qualified: boolean): LogLine {
  const {at} = notice;
  switch (notice.type) {
    case 'change': {
      const generation = notice.class === 'spec' && notice.generation ? `  gen ${notice.generation}` : '';
      const text = showRef(notice.object, qualified) + generation + by([notice.writer]);
      return {at, tag: tagOf(notice), text, diff: notice.event === 'modified' ? notice.diff : []};
    }
    case 'burst':
      return describeBurst(notice, qualified);
    case 'conflict':
      return describeConflicts(notice, [notice], qualified);
    case 'converged': {
      const generation = notice.generation === undefined ? '' : `  gen ${notice.generation}`;
      const took = notice.tookMs === undefined ? 'already settled' : `in ${showElapsed(notice.tookMs)}`;
      return {at, tag: 'converged', text: `${showRef(notice.object, qualified)}${generation}  ${took}`};
    }
    case 'problem': {
      const {event, rule, object, clients, message, details = []} = notice;
      const text = showRef(object, qualified);
      if (event === 'stopped') return {at, tag: 'stopped', text: `${rule} on ${text}`};
      return {at, tag: rule, text: text + by(clients), details: [message, ...details]};
    }
    case 'gap': {
      const details = [`changes in the last ${showElapsed(at - notice.since)} may have been missed: ${notice.reason}`];
      return {at, tag: 'gap', text: notice.resource, details};
    }
  }
}

/** One line, with a count, for a group of similar notices. `first` is the earliest of `all`. */
export function describeGroup(first: ChangeNotice | ConflictNotice, all: Notice[], qualified: boolean): LogLine {
  if (first.type === 'conflict') {
    const conflicts = all.filter((notice) => notice.type === 'conflict');
    return describeConflicts(first, conflicts, qualified);
  }
  const changes = all.filter((notice) => notice.type === 'change');
  const objects = new Set(changes.map(({object}) => showRef(object, qualified)));
  const tags = changes.map(tagOf);
  const tally = [...new Set(tags)].map((tag) => `${tags.filter((each) => each === tag).length} ${tag}`);
  const subject = objects.size === 1 ? showRef(first.object, qualified) : `${first.object.kind} ×${objects.size}`;
  return {
    at: first.at,
    tag: 'churn',
    text: `${subject}  ${showCount(changes.length, 'change')}`,
    details: [tally.join(', ')],
  };
}

export function describeLongBurst({at, object, diff}: ChangeNotice, ageMs: number, qualified: boolean): LogLine {
  return {at, tag: 'burst', text: `${showRef(object, qualified)}  still going after ${showElapsed(ageMs)}`, diff};
}

function describeBurst(burst: BurstNotice, qualified: boolean): LogLine {
  const {object, changes, durationMs, perSecond, generations, generationsSkipped, settledMs} = burst;
  const classes = Object.entries(burst.classes).map(([name, amount]) => `${amount} ${name}`);
  const outcome = [
    generations ? showCount(generations, 'generation') : '',
    generations && generationsSkipped !== undefined ? `${generationsSkipped} skipped` : '',
    settledMs === undefined ? '' : `settled ${showElapsed(settledMs)} after the last input`,
  ].filter(Boolean);
  return {
    at: burst.at,
    tag: 'burst',
    text: `${showRef(object, qualified)}  ${changes} changes in ${showElapsed(durationMs)} (${Math.round(perSecond)}/s)`,
    details: [classes.join(', ') + by(burst.writers), ...(outcome.length > 0 ? [outcome.join(', ')] : [])],
  };
}

function describeConflicts(first: ConflictNotice, all: ConflictNotice[], qualified: boolean): LogLine {
  const {at, reason, client, verb = 'write', written, contended, subresource} = first;
  const name = (address: Address): string =>
    (qualified && address.namespace ? `${address.namespace}/` : '') + (address.name ?? '(unnamed)');
  const names = all.map((conflict) => name(conflict.contended));
  const what = written.resource === contended.resource ? '' : written.resource;
  const object = [what, subresource].filter(Boolean).join('/');
  return {
    at,
    tag: reason,
    text: `${contended.resource} ${showList(new Set(names), 2)}${all.length > 1 ? `  ×${all.length}` : ''}`,
    details: [`${verb}${object && ` of ${object}`} by ${client}`],
  };
}

function tagOf(change: ChangeNotice): string {
  return change.event === 'modified' ? (change.class ?? 'modified') : change.event;
}

function by(writers: Array<string | undefined>): string {
  const known = writers.filter((writer) => writer !== undefined);
  return known.length === 0 ? '' : `  by ${showList(new Set(known))}`;
}

export function drawLine({at, tag, text, details = [], diff = []}: LogLine, style: Style): string {
  const clock = clockOf(new Date(at));
  const head = `${clock} ${tag.padEnd(TAG_WIDTH)} `;
  const painted = `${style.paint('dim', clock)} ${style.paint(COLOURS[tag] ?? 'dim', tag.padEnd(TAG_WIDTH))} `;
  // If the line is too long, "by WRITER" moves to the next line together, so that no line ends in "by".
  const split = head.length + text.length > style.width ? text.indexOf('  by ') : -1;
  const [title, more] = split === -1 ? [text, []] : [text.slice(0, split), [text.slice(split + 2)]];
  const [first = '', ...rest] = wrap(title, style.width, head, INDENT);
  const fields = diff.slice(0, MOST_FIELDS).flatMap((change) => drawField(change, style.width - INDENT.length));
  if (diff.length > MOST_FIELDS) fields.push(`and ${showCount(diff.length - MOST_FIELDS, 'more field')}`);
  const below = [
    ...[...more, ...details].flatMap((detail) => wrap(detail, style.width, INDENT)),
    ...fields.map((field) => INDENT + field),
  ];
  return [painted + first.slice(head.length), ...rest, ...below.map((line) => style.paint('dim', line))].join('\n');
}

function clockOf(time: Date): string {
  const parts = [time.getHours(), time.getMinutes(), time.getSeconds()].map((part) => String(part).padStart(2, '0'));
  return `${parts.join(':')}.${Math.floor(time.getMilliseconds() / 100)}`;
}

function printableValue(value: Json | undefined): string {
  return value === undefined ? '(none)' : printable(JSON.stringify(value));
}

/** On two lines if it doesn't fit on one. Long values are cut so that the place where they differ shows. */
function drawField({path, before, after}: FieldChange, width: number): string[] {
  const name = printable(path);
  let [was, now] = [printableValue(before), printableValue(after)];
  if (`${name}: ${was} → ${now}`.length <= width) return [`${name}: ${was} → ${now}`];
  const room = width - '   → '.length;
  if (was.length + now.length > room) {
    let same = 0;
    while (same < was.length && was[same] === now[same]) same++;
    if (same > 12) [was, now] = [`…${was.slice(same - 8)}`, `…${now.slice(same - 8)}`];
    was = clip(was, Math.max(Math.floor(room / 2), room - now.length));
  }
  const shortName = name.length < width ? name : `…${name.slice(2 - width)}`;
  return [`${shortName}:`, `  ${was} → ${clip(now, room - was.length)}`];
}
