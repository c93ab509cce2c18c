import type {JsonMap, Metadata} from '../model/object.js';
import {isOlder} from '../kube/resource-version.js';

/** Some objects of one resource, and the version at which the controller is to find them. */
export interface OlderState {
  resource: string;
  version: string;
  has(metadata: Metadata): boolean;
  /** Called when a list has shown them otherwise than they are now. */
  onServed(): void;
}

export interface List {
  apiVersion: string;
  kind: string;
  metadata: {resourceVersion: string};
  items: Array<{metadata: Metadata}>;
}

/** A list in which some objects are out of date. */
export interface OlderList {
  list: List;
  /** The version of the objects that are up to date. */
  presentVersion: string;
  /** Whether a watch from the list's version must deliver this event: the list has shown the others' results already. */
  isUnseen: (metadata: Metadata) => boolean;
}

/**
 * Takes each state's objects from the list at its version, and all others from the present. Trials are independent, so
 * that is what a lagging server would hold had they all reached those states together. The result has the oldest of the
 * versions, so that a watch from it misses nothing. Undefined if it would be the present.
 */
export function olderList(present: List, past: Array<{state: OlderState; list: List}>): OlderList | undefined {
  const itemsOf = (state: OlderState, {items}: List): List['items'] =>
    items.filter(({metadata}) => state.has(metadata));
  const versionsOf = (state: OlderState, list: List): string =>
    itemsOf(state, list)
      .map(({metadata}) => metadata.resourceVersion)
      .join();
  const changed = past.filter(({state, list}) => versionsOf(state, list) !== versionsOf(state, present));
  if (changed.length === 0) return undefined;
  const states = changed.map(({state}) => state);
  const presentVersion = present.metadata.resourceVersion;
  const resourceVersion = states.map(({version}) => version).reduce((a, b) => (isOlder(b, a) ? b : a));
  const items = [
    ...present.items.filter(({metadata}) => !states.some((state) => state.has(metadata))),
    ...changed.flatMap(({state, list}) => itemsOf(state, list)),
  ];
  for (const state of states) state.onServed();
  return {
    list: {...present, metadata: {resourceVersion}, items},
    presentVersion,
    isUnseen: (metadata) =>
      isOlder(states.find((state) => state.has(metadata))?.version ?? presentVersion, metadata.resourceVersion ?? ''),
  };
}

/** The events with which a watch begins in place of a list. A streaming list ends with a bookmark. */
export function initialEvents({apiVersion, kind, metadata, items}: List, isStreamingList: boolean): Buffer[] {
  // The items of a built-in kind's list don't say what they are.
  const typeMeta: JsonMap = {apiVersion, kind: kind.replace(/List$/, '')};
  const end = {metadata: {...metadata, annotations: {'k8s.io/initial-events-end': 'true'}}};
  return [
    ...items.map((item) => ({type: 'ADDED', object: {...typeMeta, ...item}})),
    ...(isStreamingList ? [{type: 'BOOKMARK', object: {...typeMeta, ...end}}] : []),
  ].map((event) => Buffer.from(`${JSON.stringify(event)}\n`));
}
