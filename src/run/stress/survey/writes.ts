import {NOISY_RESOURCES} from '../../../model/resource.js';
import type {Write} from '../../../model/write.js';
import type {Copy} from '../copies/copy.js';
import {CREATED, nameIn, type WriteSelector} from '../faults/write-selector.js';
import type {KnownWrite} from '../scenarios/scenario.js';
import type {Spec} from '../values/spec.js';

/** The distinct writes among those seen: of several alike, the first and the last. */
export function distinctWrites(seen: Write[], copy: Copy, fixedNames: ReadonlySet<string>, after?: Spec): KnownWrite[] {
  const alike = new Map<string, Array<Omit<KnownWrite, 'after'>>>();
  for (const each of seen) {
    const {verb, resource, subresource, code, sentVersion, generateName} = each;
    if (verb === undefined || code >= 300 || NOISY_RESOURCES.has(resource)) continue;
    const isCreate = verb === 'create' || code === CREATED;
    const write: WriteSelector = {
      verb,
      resource,
      ...(subresource !== undefined && {subresource}),
      name: nameIn(each, copy, fixedNames),
      ...(isCreate && verb !== 'create' && {creates: true}),
    };
    const canConflict = isCreate ? generateName === undefined && subresource === undefined : sentVersion !== undefined;
    const key = JSON.stringify(write);
    const earlier = alike.get(key) ?? [];
    alike.set(key, [
      ...earlier,
      {write: earlier.length > 0 ? {...write, nth: earlier.length + 1} : write, canConflict},
    ]);
  }
  return [...alike.values()].flatMap((writes) =>
    writes.filter((_, index) => index === 0 || index === writes.length - 1).map((known) => ({...known, after})),
  );
}
