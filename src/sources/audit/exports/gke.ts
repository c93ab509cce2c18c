import type {JsonMap} from '../../../model/object.js';
import {mapOf, textOf} from '../../../kube/body-facts.js';
import type {CloudExport} from './cloud-export.js';

/** The HTTP status for each gRPC code, from 0. */
const HTTP_CODES = [200, 499, 500, 400, 504, 404, 409, 403, 429, 400, 409, 400, 501, 500, 503, 500, 401];
const ALREADY_EXISTS = 6;

/** Cloud Audit Logs, which reshape the event. */
export const gke: CloudExport = {
  key: 'protoPayload',
  toEvent(record) {
    const payload = mapOf(record.protoPayload);
    const [method, path] = [textOf(payload.methodName), textOf(payload.resourceName)];
    if (method === undefined) return undefined;
    // The project's other services log in the same shape.
    if ((payload.serviceName ?? 'k8s.io') !== 'k8s.io') return 'foreign';
    const operation = mapOf(record.operation);
    const verb = method.slice(method.lastIndexOf('.') + 1);
    const isDryRun = (mapOf(record.labels)['command.gke.io/dryRun'] ?? 'false') !== 'false';
    return {
      auditID: operation.id ?? record.insertId ?? '',
      stage: operation.first && !operation.last ? 'ResponseStarted' : 'ResponseComplete',
      verb,
      requestURI: isDryRun ? '?dryRun=All' : undefined,
      user: {username: mapOf(payload.authenticationInfo).principalEmail},
      userAgent: textOf(mapOf(payload.requestMetadata).callerSuppliedUserAgent)?.replace(/,gzip\(gfe\)$/, ''),
      objectRef: referenceOf(path ?? ''),
      responseStatus: statusOf(payload, verb),
      requestObject: payload.request,
      responseObject: payload.response,
      stageTimestamp: record.timestamp ?? record.receiveTimestamp,
    };
  },
};

/** `core/v1/namespaces/NS/pods/NAME/status`, or `rbac.authorization.k8s.io/v1/clusterroles/NAME`. */
function referenceOf(path: string): JsonMap {
  const [group, , ...rest] = path.split('/');
  const namespaced = rest[0] === 'namespaces' && rest.length > 2 && !['status', 'finalize'].includes(rest[2] ?? '');
  const [resource, name, subresource] = namespaced ? rest.slice(2) : rest;
  const apiGroup = group === 'core' ? undefined : group;
  return {apiGroup, namespace: namespaced ? rest[1] : undefined, resource, name, subresource};
}

function statusOf(payload: JsonMap, verb: string): JsonMap {
  const response = mapOf(payload.response);
  if (response.status === 'Failure' && typeof response.code === 'number') return response;
  const status = mapOf(payload.status);
  const grpc = Number(status.code ?? 0);
  const code = grpc === 0 && verb === 'create' ? 201 : (HTTP_CODES[grpc] ?? 500);
  const message = textOf(response.message) ?? textOf(status.message);
  return {
    code: code === 400 && message?.includes(' is invalid') ? 422 : code,
    reason: textOf(response.reason) ?? (grpc === ALREADY_EXISTS ? 'AlreadyExists' : undefined),
    message,
  };
}
