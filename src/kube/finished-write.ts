import type {Verb, Write} from '../model/write.js';
import type {BodyFacts} from './body-facts.js';
import {parseRejection} from './rejection.js';

/** `at` is when the request ended, in epoch milliseconds. */
export type OnWrite = (write: Write, at: number) => void;

/** What a source knows of a write without reading its bodies. */
export type WriteHead = Pick<
  Write,
  'source' | 'id' | 'startedAt' | 'user' | 'agent' | 'resource' | 'namespace' | 'name' | 'subresource' | 'code'
> & {verb: Verb};

/** Whether the request's body is DeleteOptions, or holds them, rather than the object or a patch. */
export function sendsDeleteOptions({verb, subresource}: Pick<Write, 'verb' | 'subresource'>): boolean {
  return verb === 'delete' || verb === 'deletecollection' || subresource === 'eviction';
}

/** `knownVersion` is a version that the object is known to have had before the request began. */
export function finishedWrite(head: WriteHead, sent: BodyFacts, reply: BodyFacts, knownVersion?: string): Write {
  const failed = head.code >= 400;
  const stored = failed || head.verb === 'deletecollection' ? {} : reply;
  const name = head.name ?? (head.verb === 'create' ? (sent.name ?? stored.name) : undefined);
  // Field by field, since a spread with more fields after it is many times slower.
  return {
    source: head.source,
    id: head.id,
    startedAt: head.startedAt,
    user: head.user,
    agent: head.agent,
    verb: head.verb,
    resource: head.resource,
    namespace: head.namespace,
    name,
    subresource: head.subresource,
    code: head.code,
    // An object keeps its generateName for life; it matters only on a create that has no name.
    generateName: head.verb === 'create' && sent.name === undefined ? sent.generateName : undefined,
    owners: sent.owners ?? stored.owners,
    sentVersion: sent.version,
    storedVersion: stored.version,
    noop: changedNothing(head, sent, stored, knownVersion),
    rejection: failed ? parseRejection({...reply.status, code: head.code}, {...head, name}) : undefined,
  };
}

function changedNothing({verb}: WriteHead, sent: BodyFacts, stored: BodyFacts, known?: string): boolean | undefined {
  if ((verb !== 'update' && verb !== 'patch') || stored.version === undefined) return undefined;
  // The write that removes the last finalizer deletes the object, yet its reply carries the old version.
  if (stored.released) return undefined;
  // Version 0 asks for an unconditional write.
  if (sent.version !== undefined && sent.version !== '0') return stored.version === sent.version;
  // A new version proves nothing here: another client may have made it.
  return stored.version === known ? true : undefined;
}
