import {createHash} from 'node:crypto';
import {mayHoldConflict} from '../../../sources/conflict-messages.js';
import {EventTable} from '../../../sources/events/event-table.js';
import {savedEventOf, SavedEvents, type SavedEvent} from '../../../sources/events/saved-events.js';
import {JsonRecords, type RecordListener} from '../../../sources/files/json-records.js';
import {wholeLines, withoutColour} from '../../../sources/files/text-lines.js';
import {YamlRecords} from '../../../sources/files/yaml-records.js';
import {exportedLines, linesIn, type ExportedLine} from '../../../sources/logs/exported-lines.js';
import {mapIn} from '../../../sources/logs/fields.js';
import {LogReader} from '../../../sources/logs/log-reader.js';
import {FileSource} from '../file-source.js';
import type {InputFormat} from './reader.js';

/** JSON that is not one object a line, after a title at most: pretty-printed, in an array, or run together. */
const RESHAPED = /^\s*(?:[^\n{]*\n\s*)?(?:\[\s*[[{]\s*["{]|\{\s*[\r\n]\s*"|\{".*\} ?\{")/;
/** Events from kubectl, or log entries from gcloud. */
const YAML = /^[ -]{0,4}(?:involvedObject|regarding|jsonPayload|textPayload):(?: |\r?$)/m;

/** A controller's log or saved Events, as they were printed or in an export. People paste the two into one file. */
export const controllerLog: InputFormat = {
  unreadableNote: 'They are in no known log format, and hold no 409 message.',
  open(head, {name, evidence, unreadable}) {
    const [reader, table, savedEvents] = [new LogReader(), new EventTable(), new SavedEvents()];
    const [logs, events] = [new FileSource(evidence, 'logs', name), new FileSource(evidence, 'events', name)];
    let lastAt: number | undefined;
    let damagedAt: number | undefined;
    /** How often each line has occurred at `lastAt`. With coarse timestamps, separate 409s can have identical lines. */
    const repeats = new Map<string, number>();

    function identify(text: string): string | undefined {
      if (lastAt === undefined) return undefined;
      const hash = createHash('sha256').update(withoutColour(text).trim()).digest('base64');
      const count = (repeats.get(hash) ?? 0) + 1;
      repeats.set(hash, count);
      return `${lastAt} ${hash} ${count}`;
    }

    function readEvent(event: SavedEvent): void {
      events.cover(event.lastAt);
      for (const [index, conflict] of savedEvents.take(event).entries())
        evidence.addWrite(conflict, event.lastAt, event.lastAt ? `${event.key} ${event.count} ${index}` : undefined);
    }

    function readLine({text, event, ...envelope}: ExportedLine, line: number): void {
      const rows = event ? [savedEventOf(event)] : table.read(withoutColour(text));
      if (rows) return rows.forEach(readEvent);
      const {recognised, at, conflicts, failure} = reader.read(text, envelope);
      if (recognised) logs.cover(at);
      else if (text.trim() !== '') unreadable(text, line);
      if (at !== undefined && at !== lastAt) {
        lastAt = at;
        repeats.clear();
      }
      for (const conflict of conflicts) evidence.addWrite({...conflict}, lastAt, identify(text));
      if (failure) evidence.addDated(failure, lastAt, identify(text));
    }

    const listener: RecordListener = {
      record(value, line) {
        for (const each of exportedLines(value)) readLine(each, line);
      },
      unparsed(text, line) {
        if (/^\s*\{\s*"/.test(text) && mayHoldConflict(text) && !mapIn(text)) damagedAt ??= line;
        for (const each of linesIn(text)) readLine(each, line);
      },
    };
    const Records = YAML.test(head) ? YamlRecords : RESHAPED.test(head) ? JsonRecords : undefined;
    const records = Records && new Records(listener);
    const write = records ? records.write.bind(records) : wholeLines((text, line) => listener.unparsed(text, line));
    return {
      // Text that was copied from a web page has no-break spaces.
      write: (text, line, more) => write(text.replaceAll('\u00a0', ' '), line, more),
      end() {
        records?.end();
        if (damagedAt !== undefined)
          evidence.addCoverageNote(
            `${name} has 409s in JSON that is damaged, first at line ${damagedAt}. Each counts once there, however often it occurs, and may lack its controller and time. Export it again.`,
          );
        return [logs.end(), events.end()].includes(true);
      },
    };
  },
};
