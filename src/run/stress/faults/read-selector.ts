import {z} from 'zod';
import type {PendingRead} from '../../../tap/faults.js';
import type {Copy} from '../copies/copy.js';
import {describeObject, nameIn} from './write-selector.js';

export const readSelector = z
  .strictObject({
    verb: z.enum(['get', 'list']),
    resource: z.string().min(1).describe('As in configmaps, or deployments.apps.'),
    name: z.string().min(1).optional().describe('For a get. * for a generated name. Without it, any name.'),
  })
  .describe("One of the controller's reads for the trial, which its cache does not serve.");

export type ReadSelector = z.infer<typeof readSelector>;

/** What selects this read in every trial. */
export function selectorOf(read: PendingRead, copy: Copy, fixedNames: ReadonlySet<string>): ReadSelector {
  const {verb, resource} = read;
  return {verb, resource, ...(verb === 'get' && {name: nameIn(read, copy, fixedNames)})};
}

export function selectsRead(
  wanted: ReadSelector,
  read: PendingRead,
  copy: Copy,
  fixedNames: ReadonlySet<string>,
): boolean {
  const {verb, resource, name} = selectorOf(read, copy, fixedNames);
  return verb === wanted.verb && resource === wanted.resource && (wanted.name === undefined || name === wanted.name);
}

/** `get of ConfigMap sample-config`, or `list of pods`. */
export function describeRead({verb, resource, name}: ReadSelector, copy: Copy): string {
  return `${verb} of ${verb === 'list' ? resource : describeObject(resource, name, copy)}`;
}
