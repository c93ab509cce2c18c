import {once} from 'node:events';
import {createReadStream, readFileSync} from 'node:fs';
import {join} from 'node:path';
import {createInterface} from 'node:readline';
import {Readable} from 'node:stream';
import {EntryCodec} from '../../src/run/check/entry-codec.js';
import {ByteBuffer} from '../../src/run/check/sort/byte-buffer.js';
import {writeOfEvent} from '../../src/sources/audit/native.js';
import {parseMetadataEvent} from '../../src/sources/audit/metadata-event.js';
import {timeOf} from '../../src/sources/audit/time.js';
import {TextLines} from '../../src/sources/files/text-lines.js';
import {writeAuditLog} from './audit-log.js';
import {median, type Benchmark, type Figure} from './benchmark.js';

const ROUNDS = 7;

/** Does the work, and returns how many items it handled. */
type Work = () => number | Promise<number>;

/** Compares each hand-tuned step of reading an audit log with the built-in that could replace it. */
export const fastPaths: Benchmark = {
  name: 'fast-paths',
  async run({folder, scaled}) {
    const file = join(folder, 'audit.log');
    await writeAuditLog(file, scaled(40e6), 1);
    const chunks = (await createReadStream(file).toArray()) as Buffer[];
    const lines = readFileSync(file, 'utf8').split('\n').filter(parseMetadataEvent);
    const events = lines.flatMap((line) => parseMetadataEvent(line) ?? []);
    const times = lines.map((line) => (JSON.parse(line) as {stageTimestamp: string}).stageTimestamp);
    const entries = events
      .flatMap((event) => writeOfEvent(event) ?? [])
      .map((write) => ({draft: {...write, type: 'write' as const}, at: write.startedAt}));

    async function splitLines() {
      let count = 0;
      const splitter = new TextLines(() => count++);
      for await (const chunk of Readable.from(chunks)) splitter.write(String(chunk));
      return count;
    }
    async function splitWithReadline() {
      let count = 0;
      await once(
        createInterface({input: Readable.from(chunks)}).on('line', () => count++),
        'close',
      );
      return count;
    }
    function roundTrip(
      write: (entry: (typeof entries)[number], to: ByteBuffer) => void,
      read: (from: ByteBuffer) => unknown,
    ) {
      const bytes = new ByteBuffer();
      for (const entry of entries) write(entry, bytes);
      bytes.position = 0;
      return entries.filter(() => read(bytes)).length;
    }
    const codec = new EntryCodec();

    return [
      await compare('split lines', splitLines, 'node:readline', splitWithReadline),
      await compare(
        'parse Metadata-level events',
        each(lines, parseMetadataEvent),
        'JSON.parse',
        each(lines, JSON.parse),
      ),
      await compare('parse timestamps', each(times, timeOf), 'Date.parse', each(times, parseMicroseconds)),
      await compare(
        'encode and decode writes for sorting',
        () =>
          roundTrip(
            (entry, to) => codec.encode(entry, to),
            (from) => codec.decode(from),
          ),
        'JSON',
        () =>
          roundTrip(
            (entry, to) => to.writeJson(entry),
            (from) => from.readJson(),
          ),
      ),
    ];
  },
};

function each(texts: string[], parse: (text: string) => unknown): Work {
  return () => texts.filter((text) => parse(text)).length;
}

/** Date.parse drops the microseconds, which put writes in order. */
function parseMicroseconds(time: string) {
  return Date.parse(time) + Number(time.slice(23, 26)) / 1000;
}

async function compare(task: string, ours: Work, peerName: string, peer: Work): Promise<Figure> {
  const [ourTimes, peerTimes] = [[] as number[], [] as number[]];
  for (let round = 0; round < ROUNDS; round++) {
    const [a, b] = [await measure(ours), await measure(peer)];
    if (a.items === 0 || a.items !== b.items) throw new Error(`To ${task}: ${a.items} items, against ${b.items}.`);
    ourTimes.push(a.cpuMs);
    peerTimes.push(b.cpuMs);
  }
  const [ourMs, peerMs] = [median(ourTimes), median(peerTimes)];
  return {
    what: `CPU to ${task}`,
    ours: `${ourMs.toFixed(1)} ms`,
    peer: `${peerName}: ${peerMs.toFixed(1)} ms`,
    value: ourMs / peerMs,
    atMost: 0.9,
  };
}

async function measure(work: Work) {
  const start = process.cpuUsage();
  const items = await work();
  const {user, system} = process.cpuUsage(start);
  return {items, cpuMs: (user + system) / 1000};
}
