import {z} from 'zod';
import type {Interception} from '../../../tap/faults.js';
import {SERVER_ERROR_CODES, serverError, type ErrorReply} from '../../../tap/server-errors.js';
import {faultKind, type FaultContext} from './fault.js';
import {describeRead, readSelector, selectsRead, type ReadSelector} from './read-selector.js';
import {describeWrite, isOutcome, selects, writeSelector, type WriteSelector} from './write-selector.js';

const DEFAULT_TIMES = 3;
/** Some correct controllers drop a key after five failures in a row, and `write-stuck` begins to count at five. */
const MOST_TIMES = 4;

/** Gives the error for one more request, until there have been enough. */
type NextError = () => ErrorReply | undefined;

export const errors = faultKind({
  schema: z
    .strictObject({
      fault: z.literal('errors'),
      write: writeSelector.optional(),
      read: readSelector.optional(),
      code: z.literal(SERVER_ERROR_CODES).describe('429 and 503 come with Retry-After, and 500 without.'),
      times: z
        .int()
        .min(1)
        .max(MOST_TIMES)
        .optional()
        .describe(`How many in a row, at most. Without it, ${DEFAULT_TIMES}.`),
    })
    .refine(({write, read}) => !write !== !read, 'needs either write or read')
    .describe("Answers one of the controller's requests with a passing error, and does not forward it."),
  needs: 'tap',
  arm({write, read, code, times = DEFAULT_TIMES}, context) {
    const request = write ? describeWrite(write, context.copy) : read && describeRead(read, context.copy);
    return {
      text: `answer the controller's ${request} with ${code}${times > 1 ? `, up to ${times} times` : ''}`,
      begin(onEffect) {
        let left = times;
        const next: NextError = () => {
          if (left === 0) return undefined;
          left--;
          onEffect();
          return serverError(code);
        };
        const end = write ? failWrite(write, context, next) : read && failRead(read, context, next);
        return () => end?.();
      },
    };
  },
});

function failWrite(write: WriteSelector, context: FaultContext, next: NextError): (() => void) | undefined {
  let accepted = 0;
  return context.tap?.intercept((pending): Interception | undefined => {
    if (!context.isOwn(pending) || !selects(write, pending, context.copy, context.fixedNames)) return undefined;
    if (accepted >= (write.nth ?? 1) - 1) {
      const error = next();
      return error && {before: () => error};
    }
    return {
      after(code) {
        if (isOutcome(write, code)) accepted++;
        return 'deliver';
      },
    };
  });
}

/** The retry may come long after the fault has ended, so the hook stays until then. */
function failRead(read: ReadSelector, context: FaultContext, next: NextError): () => void {
  let [isActive, awaitsRetry] = [true, false];
  const end = context.tap?.interceptReads((pending) => {
    if (!context.isOwn(pending) || !selectsRead(read, pending, context.copy, context.fixedNames)) return undefined;
    const error = isActive ? next() : undefined;
    context.noteRead({...pending, code: error?.code});
    awaitsRetry = error !== undefined;
    if (!error) end?.();
    return error;
  });
  return () => {
    isActive = false;
    if (!awaitsRetry) end?.();
  };
}
