import type {Entry} from '../../../model/entry.js';
import {isEntry} from '../../../model/is-entry.js';
import {isMap} from '../../../model/object.js';
import {checkHeader, FORMAT, HEADER} from '../../../files/recording.js';
import {JsonRecords} from '../../../sources/files/json-records.js';
import type {Recording} from '../evidence.js';
import type {InputFormat} from './reader.js';

const NAMES_FORMAT = new RegExp(`"format"\\s*:\\s*"${FORMAT}"`);

export const recording: InputFormat = {
  unreadableNote: 'Entries there were not judged.',
  unreadableIsInconclusive: true,
  open(head, {name, evidence, unreadable}) {
    const cutInHeader = head !== '' && HEADER.startsWith(head);
    if (!cutInHeader && !NAMES_FORMAT.test(head)) return undefined;
    const {recordings} = evidence;
    let current: Recording | undefined;
    let missing: number | undefined;

    function take(entry: Entry, into: Recording): void {
      // A copy of a recording, whole or in part, adds nothing.
      if (entry.seq <= into.lastSeq) return;
      if (entry.seq > into.lastSeq + 1) missing ??= into.lastSeq + 1;
      into.lastSeq = entry.seq;
      // Entries keep their order, though a write's time can be before that of the entry before it.
      into.lastAt = Math.max(into.lastAt, entry.at);
      if (entry.type === 'end') return void (into.end = entry);
      if (entry.type === 'scenario' && entry.elsewhere) into.leftToOthers.add(entry.name);
      if (entry.type === 'trial' && entry.scenario !== undefined) into.tried.add(entry.scenario);
      const {seq: _seq, at, ...draft} = entry;
      evidence.add({draft, at, recording: recordings.indexOf(into)}, into.lastAt);
    }

    function record(value: unknown, line: number): void {
      if (isMap(value) && 'format' in value) return checkHeader(value, name);
      if (!isEntry(value)) return unreadable('"', line);
      if (value.type !== 'run') return current ? take(value, current) : unreadable('"', line);
      current = recordings.find(
        ({run}) =>
          run.at === value.at &&
          run.subject === value.subject &&
          run.seed === value.seed &&
          run.shard?.index === value.shard?.index,
      );
      if (!current)
        recordings.push(
          (current = {file: name, run: value, lastSeq: 1, lastAt: value.at, leftToOthers: new Set(), tried: new Set()}),
        );
    }

    const records = new JsonRecords({record, unparsed: unreadable});
    return {
      write: (text, line, more) => records.write(text, line, more),
      end() {
        records.end();
        if (missing)
          evidence.addCoverageNote(`${name} lacks some entries, from entry ${missing}. Use the whole recording.`, true);
        // Report it as recognised: if it were skipped as an unknown file, a folder of recordings could pass without it.
        if (!current)
          evidence.addCoverageNote(`The recording ${name} was cut off or damaged before its first entry.`, true);
        return true;
      },
    };
  },
};
