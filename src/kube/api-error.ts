import {UserError} from '../user-error.js';

/** The API server said no. The message is the server's own. */
export class ApiError extends UserError {
  override readonly name = 'ApiError';

  constructor(
    readonly code: number,
    readonly reason: string,
    message: string,
    /** How long the server asked to be left alone. */
    readonly retryAfterMs = 0,
  ) {
    super(message);
  }
}

export function hasCode(error: unknown, ...codes: number[]): error is ApiError {
  return error instanceof ApiError && codes.includes(error.code);
}
