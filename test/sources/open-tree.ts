import type {ObjectSeen} from '../../src/model/entry.js';
import type {KubeObject} from '../../src/model/object.js';
import {ObjectTree, type Selection, type WatchEvent} from '../../src/sources/object-tree.js';

/** Deployments labelled `watched` are targets, and Secrets are inputs. */
export const selection: Selection = {
  isTarget: (resource, {metadata}) => resource === 'deployments' && metadata.labels?.watched === 'yes',
  isInput: (resource) => resource === 'secrets',
  isTargetKind: (resource) => resource === 'deployments',
};

export function object(
  kind: string,
  name: string,
  {owners = [], labels}: {owners?: KubeObject[]; labels?: Record<string, string>} = {},
): KubeObject {
  const ownerReferences = owners.map(({apiVersion, kind, metadata}) => ({
    apiVersion,
    kind,
    name: metadata.name,
    uid: metadata.uid!,
  }));
  return {apiVersion: 'v1', kind, metadata: {name, namespace: 'shop', uid: `${kind}-${name}`, labels, ownerReferences}};
}

/** An open tree that began with these objects. */
export function openTree(listed: KubeObject[]) {
  const entries: ObjectSeen[] = [];
  const log: string[] = [];
  const tree = new ObjectTree(selection, (seen) => {
    entries.push(seen);
    log.push(`${seen.event} ${seen.role} ${seen.object.metadata.name}`);
  });
  const see = (event: WatchEvent, each: KubeObject) => tree.take(`${each.kind.toLowerCase()}s`, event, each);
  for (const each of listed) see('listed', each);
  tree.open();
  return {tree, entries, log, see};
}
