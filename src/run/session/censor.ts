import {credentials, secretValues} from '../../model/conceal.js';
import type {Entry, CoverageNote, RunStarted} from '../../model/entry.js';
import type {Match} from '../../model/known-values.js';
import {Recent} from '../../model/recent.js';
import {RecentIds} from '../../model/recent-ids.js';
import {aliased} from '../../judge/end-state/normalise.js';
import {RecordedCopies} from './recorded-copies.js';

const REMEMBERED_NAMES = 40_000;
const REMEMBERED_MATCHES = 20_000;
const REMEMBERED_OUTPUT = 1024 * 1024;

const WITHHELD =
  'There were too many Secret values to tell each from other text. Text that may hold one is shown as <withheld:HASH>, and a replay of the recording may differ. Follow fewer namespaces to see it.';
const SHOWN_EARLY =
  'The live output showed a value before the run saw it in a Secret. The report and the files hide it. If it is confidential, delete that output and change the value.';

/**
 * Hides the copies of Secrets' values in what leaves a run. The judge sees them as they are: a value may become
 * known at any moment, and to hide it from then on would look like a change.
 */
export class Censor {
  /** What identifies objects and their types. */
  readonly #names = new RecentIds(REMEMBERED_NAMES);
  /** The matches that the recording has hidden. */
  readonly #hidden = new Recent<true>(REMEMBERED_MATCHES);
  readonly #copies = new RecordedCopies();
  /** The name aliases of each trial that is still running. */
  readonly #aliases = new Map<string | undefined, Record<string, string>>();
  /** The last of the live output, and the version of the known values when it began. */
  #printed?: {text: string; version: number};
  #firstRecordedVersion?: number;

  /** The entry without credentials, which even the judge does not need. Every entry must come here first. */
  admit(entry: Entry): Entry {
    this.#copies.take(entry);
    if (entry.type === 'trial') {
      this.#aliases.set(entry.trial, entry.aliases);
      // Otherwise a text could be hidden in one trial and not in another, and a replay would see a difference.
      for (const own of Object.keys(entry.aliases)) secretValues.treatAlike(own);
    }
    if (entry.type === 'trial-end') this.#aliases.delete(entry.trial);
    if (entry.type === 'object') {
      const {apiVersion, kind, metadata} = entry.object;
      this.#noteNames(entry.resource, apiVersion, kind, metadata.name, metadata.namespace, metadata.uid);
      const aliases = this.#aliases.get(entry.tree);
      if (aliases) this.#noteNames(aliased(metadata.name, aliases));
    }
    if (entry.type === 'write' && secretValues.version > 0)
      this.#noteNames(entry.resource, entry.name, entry.namespace);
    if (entry.type === 'run') return credentials.hideIn({...entry, replay: replayOf(entry)});
    return entry.type === 'controller' ? credentials.hideIn(entry) : entry;
  }

  /** For the screen and the reports. A value that is just an object's name, such as a Service's, stays readable. */
  toShow<Data>(data: Data): Data {
    return secretValues.hideIn(data, (match) => !this.#isName(match));
  }

  /** Takes what the live output has shown, which can't be taken back if a Secret turns out to hold some of it. */
  notePrinted(text: string): void {
    const printed = (this.#printed ??= {text: '', version: secretValues.version});
    printed.text += `${text}\n`;
    if (printed.text.length > 2 * REMEMBERED_OUTPUT) printed.text = printed.text.slice(-REMEMBERED_OUTPUT);
  }

  /** Like `toShow`, but a value that turns out to be a name stays hidden, or a replay would see a change. */
  toRecord(entry: Entry): Entry {
    this.#firstRecordedVersion ??= secretValues.version;
    const hides = (match: Match): boolean => {
      if (!this.#isName(match)) this.#hidden.set(match.id, true);
      return this.#hidden.get(match.id) === true;
    };
    return secretValues.hideIn(this.#copies.restore(entry), hides, (...copy) => this.#copies.placeholderOf(...copy));
  }

  /** Whether a value became known after the recording began, so that all of it must go through `toRecord` again. */
  get isRecordingStale(): boolean {
    return (this.#firstRecordedVersion ?? Infinity) < secretValues.version;
  }

  /** The coverage notes that hiding has made necessary. */
  limits(): CoverageNote[] {
    const {text = '', version = Infinity} = this.#printed ?? {};
    const wasShown = version < secretValues.version && this.toShow(text) !== text;
    const messages = [...(wasShown ? [SHOWN_EARLY] : []), ...(secretValues.isFull ? [WITHHELD] : [])];
    return messages.map((message) => ({type: 'limit', message, first: true}));
  }

  #noteNames(...names: Array<string | undefined>): void {
    for (const name of names) if (name !== undefined) this.#names.claim(name);
  }

  #isName({text}: Match): boolean {
    return this.#names.has(text);
  }
}

/** A `--vary` or a plan's value that names no object is for the target, and only now is it known whether that is a Secret. */
function replayOf({subject, replay}: RunStarted): string[] | undefined {
  if (!/(^| )secrets?\//.test(subject)) return replay;
  return replay?.map((word, index) => {
    if (replay[index - 1] === '--plan' && word.startsWith('{')) return '<redacted>';
    return replay[index - 1] === '--vary' ? word.replace(/=.*/s, '=<redacted>') : word;
  });
}
