import {isMap, type Json} from '../../../model/object.js';
import {valueAt} from '../../../model/path.js';
import type {Manifest, Subject} from '../subject/subject.js';
import {restrictionOf} from './off-limits.js';
import {otherValues} from './other-values.js';
import type {Field} from './vary.js';

const MAX_INPUTS = 2;

export function holdsData({type}: Manifest): boolean {
  return type.resource === 'configmaps' || type.resource === 'secrets';
}

/** The inputs that an annotation of the target names, as `NAME` or `NAMESPACE/NAME`. */
export function annotatedInputs({target, inputs}: Subject): Manifest[] {
  const names = Object.values(target.object.metadata.annotations ?? {}).flatMap((text) => String(text).split(/[/,\s]/));
  return inputs.filter((input) => holdsData(input) && names.includes(input.object.metadata.name));
}

/** One value in each of a few ConfigMaps and Secrets, starting with those that the target names. */
export function inputFields(subject: Subject, sandboxed: boolean): Field[] {
  const written = JSON.stringify(subject.target.object);
  const isNamed = ({object}: Manifest): number => Number(written.includes(object.metadata.name));
  return subject.inputs
    .filter(holdsData)
    .sort((a, b) => isNamed(b) - isNamed(a))
    .flatMap((input) => ['stringData', 'data'].flatMap((part) => fieldsIn(input, part, sandboxed)).slice(0, 1))
    .slice(0, MAX_INPUTS);
}

/** A key to add to the input and remove again. */
export function extraKeyOf(of: Manifest, key: string): Field {
  const value = of.type.resource === 'secrets' ? Buffer.from('a').toString('base64') : 'a';
  return {of, path: ['data', key], values: [undefined, value], guessed: true};
}

function fieldsIn(of: Manifest, part: string, sandboxed: boolean): Field[] {
  const data = valueAt(of.object, [part]);
  const encoding = of.type.resource === 'secrets' && part === 'data' ? 'base64' : 'utf8';
  return Object.entries(isMap(data) ? data : {}).flatMap(([key, value]): Field[] => {
    if (typeof value !== 'string') return [];
    const text = Buffer.from(value, encoding).toString();
    // An extra line break changes a file without breaking it.
    const other: Json | undefined =
      text.includes('\n') || /^[{[]/.test(text) ? `${text}\n` : otherValues({}, key, text)[0];
    if (typeof other !== 'string' || restrictionOf(key, text, sandboxed)) return [];
    return [{of, path: [part, key], values: [value, Buffer.from(other).toString(encoding)], guessed: true}];
  });
}
