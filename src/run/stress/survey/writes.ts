import {NOISY_RESOURCES} from '../../../model/resource.js';
import type {Verb, Write} from '../../../model/write.js';
import type {Copy} from '../copies/copy.js';
import {CREATED, GENERATED, nameIn, type WriteSelector} from '../faults/write-selector.js';
import type {Cause, KnownWrite} from '../scenarios/scenario.js';

/** More changes than this to one object, in one step, only count something up or come from a loop. */
const MOST_ALIKE = 4;

type Accepted = Write & {verb: Verb};

/** The distinct writes among those seen, in order. Of several alike: the first, the last, and the next few that changed a named object. */
export function distinctWrites(
  seen: Write[],
  copy: Copy,
  fixedNames: ReadonlySet<string>,
  cause: Cause = {},
): KnownWrite[] {
  const accepted = seen.filter(
    (each): each is Accepted => each.verb !== undefined && each.code < 300 && !NOISY_RESOURCES.has(each.resource),
  );
  const selectors = accepted.map((each) => selectorOf(each, copy, fixedNames));
  const keys = selectors.map((write) => JSON.stringify(write));
  const counts = new Map<string, number>();
  return accepted.flatMap((each, index): KnownWrite[] => {
    const [write, key] = [selectors[index] as WriteSelector, keys[index] as string];
    const nth = (counts.get(key) ?? 0) + 1;
    counts.set(key, nth);
    const isEarlyChange = nth <= MOST_ALIKE && write.name !== GENERATED && !each.noop;
    if (nth > 1 && !isEarlyChange && keys.includes(key, index + 1)) return [];
    const {generateName, subresource, sentVersion} = each;
    const canConflict = isCreate(each)
      ? generateName === undefined && subresource === undefined
      : sentVersion !== undefined;
    return [
      {
        write: nth > 1 ? {...write, nth} : write,
        canConflict,
        place: placeOf(each, accepted.slice(index + 1)),
        ...cause,
      },
    ];
  });
}

/** The same for two steps that differ only by timing: in repeats of a status or a no-op, or in how long a series is. */
export function workOf(writes: KnownWrite[]): string {
  const isRepeat = ({write: {nth = 1, subresource}, place}: KnownWrite): boolean =>
    nth > MOST_ALIKE || (nth > 1 && (subresource === 'status' || place === 'no-change'));
  return JSON.stringify(writes.filter((each) => !isRepeat(each)).map(({write, onDeletion}) => [write, onDeletion]));
}

function isCreate({verb, code}: Write): boolean {
  return verb === 'create' || code === CREATED;
}

function selectorOf(write: Accepted, copy: Copy, fixedNames: ReadonlySet<string>): WriteSelector {
  const {verb, resource, subresource} = write;
  return {
    verb,
    resource,
    ...(subresource !== undefined && {subresource}),
    name: nameIn(write, copy, fixedNames),
    ...(isCreate(write) && verb !== 'create' && {creates: true}),
  };
}

function placeOf({verb, resource, name, noop}: Write, later: Write[]): KnownWrite['place'] {
  if (noop) return 'no-change';
  const recreates = (each: Write): boolean => isCreate(each) && each.resource === resource && each.name === name;
  if (verb === 'delete' && later.some(recreates)) return 'before-recreation';
  return later.some((each) => !each.noop) ? 'before-more' : 'last';
}
