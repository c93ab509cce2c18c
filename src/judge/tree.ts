import type {Role} from '../history/entry.js';
import type {KubeObject} from '../history/object.js';
import type {TrialStarted} from '../history/trial.js';

/** A live object. */
export interface Member {
  object: KubeObject;
  resource: string;
  role: Role;
  /** The entry that last showed it. */
  seq: number;
  changedAt: number;
  pulse?: Pulse;
}

/** An object's last change that might be a heartbeat. */
export interface Pulse {
  at: number;
  paths: string;
  /** How many like it there have been in a row, far enough apart and with no input between. */
  beats: number;
}

/** The objects that are judged together: a watched target with all that it owns, or all that one trial holds. */
export class Tree {
  readonly members = new Map<string, Member>();
  /** The last target seen, which may since have been deleted. */
  target?: Member;
  /** Field managers that write the target's status or create its children. */
  readonly controllers = new Set<string>();
  /** Kinds that its members, past and present, leave behind on purpose. */
  readonly retained = new Set<string>();
  /** What the tool has done to it, in order. */
  readonly steps: string[] = [];
  /** The last of them, by name. */
  action?: string;

  /** Counts whatever could give a controller a reason to write: inputs, restarts, gaps. */
  stimuli = 0;
  /** When something last asked for a new state. Absent if nothing has since the run began. */
  inputAt?: number;
  /** The first output since `inputAt`. */
  reactedAt?: number;
  firstOutputAt?: number;
  outputAt?: number;
  /** The longest wait for an output since `inputAt`. */
  longestSilenceMs = 0;
  /** The entry that last changed a member. */
  version = 0;
  /** When the quiet period last began again. */
  disturbedAt = -Infinity;
  /** A spec or data changed at this time, and no output has followed. */
  unansweredAt?: number;
  /** Since when the target's status has said that it is unfinished, counted from the last change to a spec. */
  pendingSince?: number;
  /** When a spec or data last changed. */
  askedAt?: number;
  /** When the last gap or outage ended. */
  excusedAt = 0;
  /** The tool has injected a fault into it. */
  faulted = false;
  /** Set at a trial's every check, and at the end of a watch, unless it is too soon to tell. */
  outcome?: 'converged' | 'failed';
  /** In a trial that failed only by comparison, the objects that differed, as `Kind name`. */
  differing?: string[];
  /** Its last check was spoilt by the cluster, so nothing in it is held against the controller. */
  moot = false;
  closedAt?: number;
  /** Whether the target was there, and not being deleted, when it was last seen. */
  targetLived = false;

  constructor(
    readonly id: string,
    readonly trial?: TrialStarted,
  ) {}

  get closed(): boolean {
    return this.closedAt !== undefined;
  }

  get liveTarget(): Member | undefined {
    const {target} = this;
    return target && this.members.get(target.object.metadata.uid ?? '') === target ? target : undefined;
  }

  children(): Member[] {
    return [...this.members.values()].filter((member) => member.role === 'child');
  }

  noteStimulus(at: number): void {
    this.stimuli++;
    this.disturbedAt = at;
  }

  /** The server may have been away for the controller too, so this time is not held against it. */
  excuse(since: number, to: number): void {
    // Each kind's watch reports the same outage.
    const from = Math.max(since, this.excusedAt);
    this.excusedAt = to;
    const later = (at: number | undefined): number | undefined => at && Math.max(at, Math.min(at + to - from, to));
    [this.pendingSince, this.unansweredAt] = [later(this.pendingSince), later(this.unansweredAt)];
  }

  noteInput(at: number): void {
    this.noteStimulus(at);
    this.inputAt = at;
    this.reactedAt = undefined;
    this.longestSilenceMs = 0;
  }

  /** Only a change with `substance` shows that the controller still had work to do. */
  noteOutput(at: number, substance: boolean): void {
    if (substance) this.longestSilenceMs = Math.max(this.longestSilenceMs, at - this.disturbedAt);
    this.disturbedAt = this.outputAt = at;
    this.firstOutputAt ??= at;
    this.reactedAt ??= at;
  }
}
