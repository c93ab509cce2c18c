import type {Interception, PendingWrite} from '../../tap/faults.js';
import type {Bench} from '../bench.js';
import type {Trial} from '../lab/trial.js';
import type {KnownWrite} from '../survey/writes.js';
import type {Fault} from './fault.js';

interface Strike {
  before?(pending: PendingWrite, trial: Trial): Promise<unknown>;
  /** Whether this reply shows that the fault took effect. */
  works(code: number): boolean;
  after?(bench: Bench): Promise<void>;
  reply: 'deliver' | 'lose';
}

/** A real write by someone else comes first, so the 409 and the watch event that follows it are both real. */
export function conflict(write: KnownWrite): Fault {
  return {
    name: 'conflict',
    text: `have a rival ${write.verb === 'create' ? 'create' : 'annotate'} the object just before the controller's ${write.text}`,
    begin: strike(write, {
      before: (pending, {copy}) =>
        pending.verb === 'create' ? pending.forestall() : copy.annotate(pending.objectPath ?? ''),
      works: (code) => code === 409,
      reply: 'deliver',
    }),
  };
}

export function loseReply(write: KnownWrite): Fault {
  return {
    name: 'lost-reply',
    text: `lose the reply to the controller's ${write.text}`,
    begin: strike(write, {works: (code) => code < 300, reply: 'lose'}),
  };
}

export function crash(write: KnownWrite): Fault {
  return {
    name: 'crash',
    text: `kill the controller straight after its ${write.text}, and start it again`,
    restarts: true,
    // One at a time, or another trial's kill would land first.
    mode: ({restarts}, {copy}) => ({name: `crash ${copy.id}`, end: () => restarts.start()}),
    begin: strike(write, {works: (code) => code < 300, after: ({restarts}) => restarts.kill(), reply: 'lose'}),
  };
}

/** Strikes once, when it is the write's turn. */
function strike(write: KnownWrite, how: Strike): Fault['begin'] {
  return (bench, trial, onEffect) => {
    const {rig, attribution} = bench.lab.parts;
    let accepted = 0;
    let armed = true;
    const end = rig.tap?.faults.intercept((pending): Interception | undefined => {
      if (!armed || attribution.ofWrite(pending) !== trial.copy || !write.matches(pending, trial.copy))
        return undefined;
      const isDue = accepted === write.nth - 1;
      return {
        before: async () => void (isDue && (await how.before?.(pending, trial))),
        async after(code) {
          if (code < 300) accepted++;
          if (!armed || !isDue || !how.works(code)) return 'deliver';
          armed = false;
          await how.after?.(bench);
          onEffect();
          return how.reply;
        },
      };
    });
    return () => {
      armed = false;
      end?.();
    };
  };
}
