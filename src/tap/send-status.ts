import type {ServerResponse} from 'node:http';
import {messageOf} from '../model/user-error.js';
import {failureStatus, type ErrorReply} from './server-errors.js';

/** A Status with which the tap answers instead of forwarding the request. */
export interface Denial {
  code: number;
  reason: string;
  message: string;
}

/**
 * Answers 502. If the reply has already begun, breaks the connection, so that half a list can't be mistaken for a whole
 * one.
 */
export function failGateway(response: ServerResponse, error: unknown): void {
  if (response.headersSent) response.destroy();
  else sendStatus(response, 502, 'BadGateway', `the tap could not reach the API server: ${messageOf(error)}`);
}

export function sendDenial(response: ServerResponse, {code, reason, message}: Denial): void {
  sendStatus(response, code, reason, message);
}

export function sendStatus(response: ServerResponse, code: number, reason: string, message: string): void {
  response.writeHead(code, {'content-type': 'application/json'});
  response.end(JSON.stringify(failureStatus(code, message, reason)));
}

export function sendError(response: ServerResponse, {code, headers, body}: ErrorReply): void {
  response.writeHead(code, headers).end(body);
}
