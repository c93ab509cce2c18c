import {CHATTER, guessKind} from '../../history/resource.js';
import type {Verb, Write} from '../../history/write.js';
import {aliased} from '../../judge/end-state/normalise.js';
import type {Copy} from '../lab/copy.js';
import type {Spec} from '../values/spec.js';

type Request = Pick<Write, 'verb' | 'resource' | 'subresource' | 'name' | 'generateName'>;

/** A write that the controller makes every time. */
export interface KnownWrite {
  verb?: Verb;
  resource: string;
  /** The update that brings it. Absent if the creation does. */
  after?: Spec;
  /** Which of those like it. */
  nth: number;
  /** A 409 is possible only with a resourceVersion, or on a create with a fixed name. */
  canConflict: boolean;
  /** `update of the status of Widget sample`. */
  text: string;
  matches(request: Request, copy: Copy): boolean;
}

/** The distinct writes among those seen: of several alike, the first and the last. `fixed` are the names that aren't generated. */
export function distinctWrites(seen: Write[], copy: Copy, fixed: ReadonlySet<string>, after?: Spec): KnownWrite[] {
  const nameOf = ({name = '', generateName}: Request, {site}: Copy): string => {
    const plain = aliased(name, site.aliases);
    return generateName === undefined && fixed.has(plain) ? plain : '*';
  };
  const keyOf = (request: Request, of: Copy): string =>
    [request.verb, request.resource, request.subresource, nameOf(request, of)].join(' ');
  const alike = new Map<string, Write[]>();
  for (const write of seen.filter(({code, resource}) => code < 300 && !CHATTER.has(resource))) {
    alike.set(keyOf(write, copy), [...(alike.get(keyOf(write, copy)) ?? []), write]);
  }
  return [...alike].flatMap(([key, writes]) =>
    [...new Set([1, writes.length])].map((nth): KnownWrite => {
      const write = writes[nth - 1] as Write;
      const {verb, resource, subresource, sentVersion, generateName} = write;
      const name = nameOf(write, copy);
      const object = name === '*' ? `a ${guessKind(resource)}` : `${guessKind(resource)} ${name}`;
      return {
        verb,
        resource,
        after,
        nth,
        canConflict:
          verb === 'create' ? generateName === undefined && subresource === undefined : sentVersion !== undefined,
        text: `${verb} of ${subresource === undefined ? '' : `the ${subresource} of `}${object}${nth > 1 ? ` (number ${nth})` : ''}`,
        matches: (request, of) => keyOf(request, of) === key,
      };
    }),
  );
}
