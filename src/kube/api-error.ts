import {UserError} from '../model/user-error.js';

/** An error status from the API server. The message is the server's own. */
export class ApiError extends UserError {
  override readonly name = 'ApiError';

  constructor(
    readonly code: number,
    readonly reason: string,
    message: string,
    /** From the Retry-After header. */
    readonly retryAfterMs = 0,
  ) {
    super(message);
  }
}

/** The connection to the API server could not be made, or was lost. */
export class Unreachable extends UserError {}

export function hasCode(error: unknown, ...codes: number[]): error is ApiError {
  return error instanceof ApiError && codes.includes(error.code);
}
