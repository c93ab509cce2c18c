import type {Payload} from './body.js';
import type {FailureStatus} from './facts.js';

/** A complete reply that the tap gives in place of the API server's. */
export interface ErrorReply extends Payload {
  code: number;
}

export const SERVER_ERROR_CODES = [429, 500, 503] as const;
export type ServerErrorCode = (typeof SERVER_ERROR_CODES)[number];

/** The shortest wait that the API server asks for. client-go retries by itself only where there is such a header. */
export const RETRY_AFTER_MS = 1000;
const RETRY_AFTER = {'retry-after': String(RETRY_AFTER_MS / 1000)};
const JSON_TYPE = {'content-type': 'application/json'};

/** What kube-apiserver answers, to any request and with nothing stored, while it is in passing trouble. */
export function serverError(code: ServerErrorCode): ErrorReply {
  switch (code) {
    // Priority and fairness turns a request away in plain text.
    case 429:
      return {
        code,
        headers: {...RETRY_AFTER, 'content-type': 'text/plain; charset=utf-8'},
        body: Buffer.from('Too many requests, please try again later.\n'),
      };
    case 500:
      return internalError('etcdserver: leader changed');
    case 503:
      return {
        code,
        headers: {...RETRY_AFTER, ...JSON_TYPE},
        body: Buffer.from(JSON.stringify(failureStatus(code, 'apiserver is shutting down', 'ServiceUnavailable'))),
      };
  }
}

/** An error from storage is passed on as its own text, with no reason and no Retry-After. */
export function internalError(message: string): ErrorReply {
  return {code: 500, headers: JSON_TYPE, body: Buffer.from(JSON.stringify(failureStatus(500, message)))};
}

export function failureStatus(code: number, message: string, reason?: string): FailureStatus {
  return {kind: 'Status', apiVersion: 'v1', metadata: {}, status: 'Failure', message, reason, code};
}
