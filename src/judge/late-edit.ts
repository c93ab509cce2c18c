import {isBuiltIn, type ManagedFields} from '../model/object.js';
import {observedGeneration} from './conditions.js';
import type {Member, Tree} from './tree.js';
import {newest} from './writer.js';

/**
 * With no observedGeneration, only managedFields can show that a status was written for an older spec. Its times are in
 * whole seconds, so an edit in the same second as the status goes unseen.
 */
export function editAfterStatus({object}: Member, tree: Tree): string | undefined {
  const {generation = 1, managedFields = []} = object.metadata;
  if (generation === 1 || observedGeneration(object) !== undefined) return undefined;
  // An Ingress or a CRD keeps its status through any edit.
  if (isBuiltIn(object)) return undefined;
  const isOwn = ({manager = ''}: ManagedFields): boolean => tree.learned.controllers.has(manager);
  const edit = newest(managedFields.filter((entry) => entry.fieldsV1?.['f:spec'] !== undefined && !isOwn(entry)));
  const status = newest(managedFields.filter(({fieldsV1}) => fieldsV1?.['f:status'] !== undefined));
  // A status that was right already is not written again, but a child that the controller wrote later shows its work.
  const children = tree.children().flatMap((child) => child.object.metadata.managedFields ?? []);
  const work = newest([...managedFields, ...children].filter(isOwn));
  if (!edit?.time || !status?.time || [status, work].some((entry) => (entry?.time ?? '') >= (edit.time ?? '')))
    return undefined;
  return `${edit.manager} wrote the spec at ${edit.time}, and ${status.manager} the status at ${status.time}`;
}
