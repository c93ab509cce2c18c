import type {Json} from '../../model/object.js';
import type {Mismatch} from './mismatch.js';

export const WORD_BREAK = /[\s,;"']+/;

/** The positions of the words that vary in a text, or `whole`. */
type Extent = Set<number> | 'whole';

/**
 * The fields in which fresh objects differ from each other. In a text, only the words that differ are masked, so a
 * random token in a config file doesn't hide the stale setting beside it.
 */
export class LearnedMasks {
  readonly #byObject = new Map<string, Map<string, Extent>>();

  learn(objectKey: string, {pattern, expected, actual}: Mismatch): void {
    const patterns = this.#byObject.get(objectKey) ?? new Map<string, Extent>();
    const known = patterns.get(pattern) ?? new Set<number>();
    const words = differingWords(expected, actual);
    patterns.set(pattern, known === 'whole' || words === undefined ? 'whole' : new Set([...known, ...words]));
    this.#byObject.set(objectKey, patterns);
  }

  covers(objectKey: string, {pattern, expected, actual}: Mismatch): boolean {
    const extent = this.#byObject.get(objectKey)?.get(pattern);
    if (extent === undefined || extent === 'whole') return extent === 'whole';
    return differingWords(expected, actual)?.every((place) => extent.has(place)) ?? false;
  }

  *list(): Iterable<{objectKey: string; pattern: string; partly: boolean}> {
    for (const [objectKey, patterns] of this.#byObject) {
      for (const [pattern, extent] of patterns) yield {objectKey, pattern, partly: extent !== 'whole'};
    }
  }
}

/** Undefined unless both are texts with the same number of words, and more than one. */
function differingWords(expected: Json | undefined, actual: Json | undefined): number[] | undefined {
  if (typeof expected !== 'string' || typeof actual !== 'string') return undefined;
  const [wanted, got] = [expected.split(WORD_BREAK), actual.split(WORD_BREAK)];
  if (wanted.length !== got.length || wanted.length < 2) return undefined;
  return [...wanted.keys()].filter((place) => wanted[place] !== got[place]);
}
