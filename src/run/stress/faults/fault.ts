import type {z} from 'zod';
import type {ReadSeen} from '../../../model/trial.js';
import type {Write} from '../../../model/write.js';
import type {Clock} from '../../../process/clock.js';
import type {Faults, OlderState} from '../../../tap/faults.js';
import type {Copy} from '../copies/copy.js';

/** A condition of the whole cluster or controller that some trials need, and that would disturb the rest. */
export interface Mode {
  name: string;
  begin?(): Promise<void> | void;
  end?(): Promise<void> | void;
}

/** One trial's part in a kill. */
export interface CrashShare {
  mode: Mode;
  /** The trial's write has been stored. `onKilled` is called once the controller is dead, before it starts again. */
  strike(onKilled: () => void): Promise<void>;
  /** The trial no longer waits for its write. */
  leave(): void;
}

export interface WatchedKind {
  kind: string;
  resource: string;
}

/** What a fault may use, in one trial. */
export interface FaultContext {
  copy: Copy;
  tap?: Faults;
  /** The trial's kinds that the controller watches through the tap. */
  watched: WatchedKind[];
  /** The names that the controller gives its children every time. Any other name is a generated one. */
  fixedNames: ReadonlySet<string>;
  /** Whether a write or an event is about one of this trial's objects. */
  isOwn(request: Pick<Write, 'resource' | 'name' | 'generateName' | 'namespace' | 'owners'>): boolean;
  /** The target's version just before its last update, or as its last deletion began, and those words for it. */
  earlier?: {version: string; text: string};
  controller: {
    /** The mode in which it is stopped. */
    offline: Mode;
    /** A kill that other trials may share. */
    crash: {join(): CrashShare};
    /** The same, for trials that call `startOnto`. */
    stale: Mode;
    kill(): Promise<void>;
    start(): Promise<void>;
    /** Has it find this state when it is next started. */
    startOnto(text: string, state: OlderState): void;
    /** Call it once the controller is stopped. The result tells, later, whether it has left the trial alone since. */
    expectSilence(): () => Promise<boolean>;
  };
  /** The fault that runs the old version in the controller's place. */
  armOldVersion(): ArmedFault;
  /** Says how late the controller's watch is, so that every wait allows for that. */
  setLag(ms: number): void;
  /** Puts a read that the fault failed, or its retry, in the history. The tap reports writes itself. */
  noteRead(read: Omit<ReadSeen, 'type' | 'trial'>): void;
  /** How long the controller gets to recover before it is blamed. */
  patienceMs: number;
  clock: Clock;
  sleep(ms: number): Promise<void>;
}

/** A fault that is ready to be injected into one trial. */
export interface ArmedFault {
  /** As the step reads in a finding. */
  text: string;
  /** What it does to the whole controller, and so to every trial that acts meanwhile. */
  mode?: Mode;
  /** Begins the part that is this trial's own. Calls `onEffect` whenever it takes effect, until the result is called. */
  begin(onEffect: () => void): () => Promise<void> | void;
  /** Awaited at the `end` step, while the fault is still in force. It may throw `Skipped`. */
  beforeEnd?: () => Promise<void>;
}

/** Something that a real cluster can do to a controller. `Fault` is the data that stands for it in a plan. */
export interface FaultKind<Fault = never> {
  needs?: 'tap' | 'restart' | 'old version';
  /** It has a `mode`, so no other such fault can be in force beside it. */
  isExclusive?: boolean;
  /** It restarts the controller, so it must wait for the verdicts of trials that don't. */
  restarts?: boolean;
  /** With `restarts`: it repairs as a restart does, but the process goes on. A real restart must wait for its verdict. */
  keepsRunning?: boolean;
  /** It would spoil the objects of any other trial, so none may be under way beside its own. */
  runsAlone?: boolean;
  /** Throws `Skipped` if the trial has nothing that it could act on. */
  arm(fault: Fault, context: FaultContext): ArmedFault;
}

/** Takes the fault's type from its schema. */
export function faultKind<Schema extends z.ZodType<{fault: string}>>(
  kind: FaultKind<z.infer<Schema>> & {schema: Schema},
): FaultKind<z.infer<Schema>> & {schema: Schema} {
  return kind;
}
