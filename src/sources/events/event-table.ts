import type {SavedEvent} from './saved-events.js';

const AGE = String.raw`(?<age>(?:\d+[ydhms])+|<unknown>|<invalid>)(?: \(x(?<count>\d+) over [\w<>]+\))?`;
const TYPE = '(?:Normal|Warning)';
/** `kubectl get events` and `kubectl events`. */
const LISTED = new RegExp(
  String.raw`^\s*(?:(?<namespace>[a-z\d-]+)\s+)?${AGE}\s+${TYPE}\s+(?<reason>\S+)\s+(?<about>[\w.-]+/\S+)\s+(?<message>.*)$`,
);
const DESCRIBED = new RegExp(String.raw`^\s*${TYPE}\s+(?<reason>\S+)\s+${AGE}\s{2,}(?<rest>.*)$`);
/** What `-o wide` puts before and after the message. */
const WIDE =
  /^(?:spec\.\S+\s{2,})?(?:(?<from>[\w./-]+)(?:, \S+)?\s{2,})?.*\s{2,}\S+\s+(?<count>\d+)\s+(?<name>\S+\.[\da-f]+)\s*$/;
const FROM = /^([\w./-]+)(?:, \S+)?\s{2,}/;
const HEADER = /^\s*(?:NAMESPACE\s+)?LAST SEEN\s+TYPE\s|^\s*Type\s+Reason\s+Age\s+From\s/;
const DESCRIPTION = /^\s|^[A-Z][\w -]*:(?:\s|$)/;
const LONGEST_ROW = 4096;

/** Reads Events as kubectl prints them: in a table, or under a description. They have ages, and no times. */
export class EventTable {
  /** The object of the description that is being read. */
  #described?: {name: string; namespace?: string};

  /** Undefined if the line is no part of a table or a description. Empty if it is one with no Event. */
  read(line: string): SavedEvent[] | undefined {
    if (line.length > LONGEST_ROW) return undefined;
    const [, field, value = ''] = /^(Name|Namespace): +(\S+)\s*$/.exec(line) ?? [];
    if (field === 'Name') this.#described = {name: value};
    else if (field && this.#described) this.#described.namespace = value;
    const event = listed(line) ?? described(line, this.#described);
    if (event) return [event];
    if (HEADER.test(line) || /^Events:|^\s*-{4}[ -]*$/.test(line)) return [];
    if (this.#described && (line === '' || DESCRIPTION.test(line))) return [];
    return (this.#described = undefined);
  }
}

function listed(line: string): SavedEvent | undefined {
  const row = LISTED.exec(line)?.groups;
  if (!row) return undefined;
  const {namespace, reason, about, message = ''} = row;
  const wide = WIDE.exec(message)?.groups;
  const count = Number(row.count ?? wide?.count ?? 1);
  const key = [namespace, reason, about, wide?.name ?? message, (row.count ?? wide) ? '' : row.age].join(' ');
  return {key, message, namespace, reporter: wide?.from, count, overMs: 0};
}

function described(line: string, about: {name: string; namespace?: string} | undefined): SavedEvent | undefined {
  const row = DESCRIBED.exec(line)?.groups;
  if (!row) return undefined;
  const {reason, count = 1, rest = ''} = row;
  const key = [about?.namespace, reason, about?.name, rest, row.count ? '' : row.age].join(' ');
  return {
    key,
    message: rest,
    namespace: about?.namespace,
    reporter: FROM.exec(rest)?.[1],
    count: Number(count),
    overMs: 0,
  };
}
