import type {Interception, PendingWrite} from '../../../tap/faults.js';
import type {ArmedFault, FaultContext} from './fault.js';
import {isOutcome, selects, type WriteSelector} from './write-selector.js';

/** What a fault does to the write that it selects. */
interface WriteFault {
  /** Resolves with whether it did its part. */
  before?(pending: PendingWrite): Promise<boolean>;
  /** Whether this reply shows that the fault took effect. `prepared` is what `before` gave. */
  works(code: number, prepared: boolean): boolean;
  after?(): Promise<void>;
  /** What becomes of the reply, once `after` is done. */
  reply(): 'deliver' | 'lose';
}

/** Applies the fault once, to the `nth` accepted write that the selector matches. */
export function onWrite(write: WriteSelector, context: FaultContext, how: WriteFault): ArmedFault['begin'] {
  return (onEffect) => {
    let accepted = 0;
    let armed = true;
    const end = context.tap?.intercept((pending): Interception | undefined => {
      if (!armed || !context.isOwn(pending) || !selects(write, pending, context.copy, context.fixedNames))
        return undefined;
      const isDue = accepted === (write.nth ?? 1) - 1;
      let prepared = false;
      return {
        async before() {
          if (isDue && how.before) prepared = await how.before(pending);
        },
        async after(code) {
          if (isOutcome(write, code)) accepted++;
          if (!armed || !isDue || !how.works(code, prepared)) return 'deliver';
          armed = false;
          await how.after?.();
          onEffect();
          return how.reply();
        },
      };
    });
    return () => {
      armed = false;
      end?.();
    };
  };
}
