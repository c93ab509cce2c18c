/** A problem that the user can mend. Its message names the cause and the fix; it exits 2, with no stack trace. */
export class UserError extends Error {
  override readonly name: string = 'UserError';
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
