import {isDeepStrictEqual} from 'node:util';
import type {Json} from '../../../model/object.js';
import {formatPath, type Path} from '../../../model/path.js';
import type {Manifest} from '../subject/subject.js';
import type {Change} from './change.js';
import type {Field} from './vary.js';

export type ChangeTraits = Omit<Change, 'field' | 'value'>;

/** Collects the changes to one object, with one `Field` for each path. */
export class ChangeList {
  readonly all: Change[] = [];
  readonly #fields = new Map<string, Field>();

  constructor(private readonly of: Manifest) {}

  add(path: Path, value: Json | undefined, traits: ChangeTraits): Change {
    const field = this.#fields.get(formatPath(path)) ?? {of: this.of, path, values: [], guessed: true};
    this.#fields.set(formatPath(path), field);
    const change = {...traits, field, value};
    this.all.push(change);
    return change;
  }

  /**
   * Adds the first value, and each further one as a change from the first. So a field is removed from a value that is
   * not its default. Gives the first change.
   */
  addValues(path: Path, given: Json | undefined, values: Array<Json | undefined>, traits: ChangeTraits): Change {
    const [value, ...further] = values;
    const first = this.add(path, value, traits);
    const seen = [given, value];
    for (const each of further) {
      if (seen.some((other) => isDeepStrictEqual(other, each))) continue;
      seen.push(each);
      const isDoubtful = traits.isDoubtful === true || !each;
      // A first value that may be of no use must not keep the sample's own from being removed.
      const needs = traits.isDoubtful && given !== undefined ? traits.needs : [...traits.needs, first];
      this.add(path, each, {...traits, needs, isFurther: true, isDoubtful: isDoubtful && each !== false});
    }
    return first;
  }
}
