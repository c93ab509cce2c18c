import type {ClientRequest, IncomingMessage} from 'node:http';
import {buffer} from 'node:stream/consumers';
import {isMap} from '../model/object.js';
import {messageOf, UserError} from '../model/user-error.js';
import {ApiError, Unreachable} from './api-error.js';

/** Sends the request and waits for the reply's headers. Later failures surface when the body is read. */
export function send(request: ClientRequest, body?: Buffer): Promise<IncomingMessage> {
  return new Promise((resolve, reject) => {
    request.on('response', resolve).on('error', reject).end(body);
  });
}

/** Reads a reply whose status is not a success. */
export async function apiErrorOf(response: IncomingMessage, server: string): Promise<ApiError> {
  const code = response.statusCode ?? 0;
  const body = (await buffer(response)).toString();
  if (code === 401) {
    const message = `The server at ${server} did not accept your credentials (401 Unauthorized). Log in again, or check --context, --user and --token.`;
    return new ApiError(code, 'Unauthorized', message);
  }
  const {reason, message} = statusIn(body);
  const excerpt = body.trimStart().startsWith('<') ? '' : body.trim().split('\n', 1)[0]?.slice(0, 200);
  const fallback = `The server at ${server} answered ${code} ${response.statusMessage}${excerpt ? `: ${excerpt}` : '.'}`;
  const retryAfterMs = Math.max(0, Number(response.headers['retry-after']) * 1000 || 0);
  return new ApiError(
    code,
    typeof reason === 'string' ? reason : '',
    typeof message === 'string' ? message : fallback,
    retryAfterMs,
  );
}

function statusIn(body: string): {reason?: unknown; message?: unknown} {
  try {
    const status: unknown = JSON.parse(body);
    return isMap(status) ? status : {};
  } catch {
    return {};
  }
}

/** Says, in a user's terms, why no reply came. */
export function networkError(error: unknown, server: string): UserError {
  if (error instanceof UserError) return error;
  const code = String((error as NodeJS.ErrnoException | undefined)?.code ?? '');
  const detail = messageOf(error).trim() || code;
  if (code === 'ERR_TLS_CERT_ALTNAME_INVALID') {
    return new UserError(
      `The TLS certificate of ${server} is for another name. Check the address, or pass --tls-server-name. (${detail})`,
    );
  }
  if (/^ERR_SSL_.*ALERT/.test(code)) {
    return new UserError(`The server at ${server} refused the TLS handshake (${code}). Check the client certificate.`);
  }
  if (/CERT|UNABLE_TO_(VERIFY|GET_ISSUER)/.test(code)) {
    return new UserError(
      `Cannot trust the TLS certificate of ${server}: ${detail}. Check the kubeconfig's certificate authority, or pass --certificate-authority.`,
    );
  }
  if (code === 'EPROTO' || code.startsWith('ERR_SSL')) {
    return new UserError(`The TLS handshake with ${server} failed. Check that the address is an HTTPS API server's.`);
  }
  return new Unreachable(
    `Cannot reach the API server at ${server}: ${CAUSES[code] ?? detail}. Check that the cluster is running and that the context is the right one.`,
  );
}

const CAUSES: Record<string, string> = {
  ECONNREFUSED: 'connection refused',
  ECONNRESET: 'the connection was dropped',
  EPIPE: 'the connection was dropped',
  ENOTFOUND: 'no such host',
  EAI_AGAIN: 'the host name did not resolve',
  ETIMEDOUT: 'the connection timed out',
};
