import {credentials, secretValues} from '../history/conceal.js';
import type {Entry, RunStarted} from '../history/entry.js';
import type {KnownValue} from '../history/known-values.js';
import {Recent} from '../history/recent.js';
import type {World} from '../judge/world.js';

const REMEMBERED_NAMES = 20_000;

/**
 * Hides the copies of Secrets' values in what leaves a live run. The judge sees them as they are: a value may become
 * known at any moment, and to hide it from then on would look like a change.
 */
export class Censor {
  readonly #names = new Recent<true>(REMEMBERED_NAMES);
  /** Whether the recording hides a value. It doesn't if it held the value before any Secret did, as from a spec. */
  readonly #hidden = new Map<KnownValue, boolean>();

  constructor(private readonly world: World) {}

  /** The entry without what even the judge has no use for. Every entry must come here first. */
  admit(entry: Entry): Entry {
    if (entry.type === 'object') this.#names.set(entry.object.metadata.name, true);
    if (entry.type === 'run') return credentials.hideIn({...entry, replay: replayOf(entry)});
    return entry.type === 'controller' ? credentials.hideIn(entry) : entry;
  }

  /** For the screen and the reports. A value that is just an object's name, such as a Service's, stays readable. */
  toShow<Data>(data: Data): Data {
    return secretValues.hideIn(data, ({text}) => !this.#names.get(text));
  }

  /** Hides a value always or never, so that a replay sees the same changes. Call it before the judge takes the entry. */
  toRecord(entry: Entry): Entry {
    return secretValues.hideIn(entry, (value) => {
      if (!this.#hidden.has(value)) this.#hidden.set(value, !this.#isHeld(value));
      return this.#hidden.get(value) === true;
    });
  }

  #isHeld(value: KnownValue): boolean {
    for (const tree of this.world.trees.values()) {
      for (const {object} of tree.members.values()) {
        if (secretValues.hideIn(object, (each) => each === value) !== object) return true;
      }
    }
    return false;
  }
}

/** A `--vary` that names no object is for the target, and only now is it known whether that is a Secret. */
function replayOf({subject, replay}: RunStarted): string[] | undefined {
  if (!/(^| )secrets?\//.test(subject)) return replay;
  return replay?.map((word, index) => (replay[index - 1] === '--vary' ? word.replace(/=.*/s, '=<redacted>') : word));
}
