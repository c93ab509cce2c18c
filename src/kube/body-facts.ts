import {secretValues} from '../model/conceal.js';
import {isMap, type JsonMap} from '../model/object.js';
import {rememberSecret} from '../model/redact.js';
import type {ApiStatus} from './rejection.js';

/** All that is kept of a request's or a reply's body. */
export interface BodyFacts {
  name?: string;
  generateName?: string;
  uid?: string;
  /** The object's resourceVersion, or the one that a patch or a delete has as its precondition. */
  version?: string;
  owners?: string[];
  /** The object is being deleted and has no finalizer left. */
  released?: boolean;
  /** A delete or an eviction asks for a dry run in its body, not in its URL. */
  dryRun?: boolean;
  status?: Omit<ApiStatus, 'code'>;
}

/** From an object, a patch of any type or a Status. The body is the client's, so nothing about its shape is trusted. */
export function factsOfJson(body: unknown): BodyFacts {
  if (Array.isArray(body)) return factsOfJsonPatch(body);
  if (!isMap(body)) return {};
  if (body.kind === 'Status' && body.apiVersion === 'v1') return {status: statusOfJson(body)};
  rememberSecret(body);
  const metadata = mapOf(body.metadata);
  const owners = listOf(metadata.ownerReferences)
    .filter((owner) => owner.$patch !== 'delete')
    .flatMap((owner) => textOf(owner.uid) ?? []);
  const hasFinalizers = Array.isArray(metadata.finalizers) && metadata.finalizers.length > 0;
  return {
    name: textOf(metadata.name),
    generateName: textOf(metadata.generateName),
    uid: textOf(metadata.uid),
    version: textOf(metadata.resourceVersion),
    owners: owners.length > 0 ? owners : undefined,
    released: Boolean(metadata.deletionTimestamp) && !hasFinalizers,
  };
}

/** From DeleteOptions, or an Eviction that holds them. */
export function factsOfJsonDelete(body: unknown): BodyFacts {
  const options = mapOf(mapOf(body).deleteOptions ?? body);
  return {
    version: textOf(mapOf(options.preconditions).resourceVersion),
    dryRun: Array.isArray(options.dryRun) && options.dryRun.length > 0,
  };
}

function factsOfJsonPatch(operations: unknown[]): BodyFacts {
  const condition = listOf(operations).find(({path}) => path === '/metadata/resourceVersion');
  return {version: textOf(condition?.value)};
}

export function statusOfJson(status: JsonMap): Omit<ApiStatus, 'code'> {
  const details = mapOf(status.details);
  const message = textOf(status.message);
  return {
    reason: textOf(status.reason),
    // A 409's message is kept whole, because object names are parsed from it. Any other may quote a Secret's value.
    message: Number(status.code) === 409 ? message : secretValues.hideIn(message),
    details: {
      name: textOf(details.name),
      group: textOf(details.group),
      kind: textOf(details.kind),
      causes: listOf(details.causes).map(({field}) => ({field: textOf(field)})),
    },
  };
}

export function textOf(value: unknown): string | undefined {
  return typeof value === 'string' && value !== '' ? value : undefined;
}

export function mapOf(value: unknown): JsonMap {
  return isMap(value) ? value : {};
}

function listOf(value: unknown): JsonMap[] {
  return Array.isArray(value) ? value.filter(isMap) : [];
}
