import {conceal} from './conceal.js';

/** A problem that the user can fix. Its message names the cause and the fix; it exits 2, with no stack trace. */
export class UserError extends Error {
  override readonly name: string = 'UserError';

  /** The message may quote a server or a controller, so Secret values and tokens in it are redacted. */
  constructor(message: string, options?: ErrorOptions) {
    super(conceal(message), options);
  }
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
