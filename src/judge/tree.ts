import type {Edit} from '../model/diff.js';
import type {EntryOf, Role} from '../model/entry.js';
import type {KubeObject} from '../model/object.js';
import type {TrialStarted} from '../model/trial.js';

/** The controller may respond to a change before our own watch delivers that change. */
export const WATCH_DELAY_MS = 250;

/** A live object. */
export interface Member {
  object: KubeObject;
  resource: string;
  role: Role;
  /** The entry that last showed it. */
  seq: number;
  changedAt: number;
  lastBeat?: LastBeat;
  /** Its latest Warning Event, as `Reason: message`. */
  warning?: string;
}

/** An object's last change that might be a heartbeat. */
interface LastBeat {
  at: number;
  paths: string;
  /** How many such changes have come in a row, far enough apart and with no input between. */
  beats: number;
}

/** What the objects have shown about the controller. */
interface Learned {
  /** Field managers that write the target's status or create its children. */
  controllers: Set<string>;
  /** Kinds that the tree's members, past and present, leave behind on purpose. */
  retainedKinds: Set<string>;
}

/** How long the tree has been waiting for its controller. */
interface Waiting {
  /** When a spec or data last changed. */
  specChangedAt?: number;
  /** The earliest that the controller can have seen that change. */
  specSentAt?: number;
  /** Set while no output has followed that change. */
  unansweredSince?: number;
  /** Since when the target's status has said that it is unfinished, counted from the last change to a spec. */
  pendingSince?: number;
}

/** Set at each check of a trial, and at the end of a watch. */
export interface TreeResult {
  /** Absent if it is too soon to tell. */
  outcome?: 'converged' | 'failed';
  /** In a trial that failed only by comparison, the objects that differed, as `Kind name`. */
  differing?: string[];
  /** The last check failed because of the cluster, so the trial gives no findings. */
  isVoid?: boolean;
}

/**
 * The objects that are judged together: a watched target with all that it owns, or all the objects of one trial. An
 * input is a change from outside, such as a new spec. An output is a change that a controller made.
 */
export class Tree {
  readonly members = new Map<string, Member>();
  /** The last target seen, which may since have been deleted. */
  target?: Member;
  /** Whether the target existed, and was not being deleted, when it was last seen. */
  targetWasLive = false;
  /** The entry that last changed a member. */
  version = 0;
  closedAt?: number;
  readonly learned: Learned = {controllers: new Set(), retainedKinds: new Set()};
  readonly waiting: Waiting = {};
  readonly result: TreeResult = {};

  /** The text of each step that the tool has taken, in order. */
  readonly steps: string[] = [];
  /** The name of the last step's action, such as `update`. */
  action?: string;
  /** How many steps had been taken when a check last held. */
  settledAtStep = 0;
  /** The fields that the tool has changed in the target and inputs: the last edit of each, and the step that made it. */
  editedFields: Array<Edit & {kind: string; step: number}> = [];
  /** The tool has injected a fault. */
  faulted = false;
  /** The last of the controller's reads that a fault failed, until it is tried again. */
  failedRead?: EntryOf<'read'>;
  /** When the controller came back from a watch that a fault had cut. Until then it worked from an old cache. */
  relistedAt = -Infinity;

  /** Counts everything that could give a controller a reason to write: inputs, restarts and gaps in a watch. */
  stimuli = 0;
  /** The last input. Absent if there has been none since the run began. */
  inputAt?: number;
  /** The earliest that the controller can have seen that input. */
  inputSentAt = 0;
  /** When the tool began its last step, unless that is a burst, which is many inputs. */
  #stepAt = Infinity;
  /** The first output since `inputAt`. */
  reactedAt?: number;
  firstOutputAt?: number;
  outputAt?: number;
  /** The longest wait for an output since `inputAt`. */
  longestSilenceMs = 0;
  /** When the quiet period last restarted. */
  quietSince = -Infinity;
  /** When the last gap or outage ended. */
  outageEndedAt = 0;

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
    this.quietSince = at;
  }

  /** The API server may have been down for the controller too, so an outage does not count toward the timeout. */
  noteOutage(since: number, to: number): void {
    // Each kind's watch reports the same outage.
    const from = Math.max(since, this.outageEndedAt);
    this.outageEndedAt = to;
    const later = (at: number | undefined): number | undefined => at && Math.max(at, Math.min(at + to - from, to));
    const {waiting} = this;
    waiting.pendingSince = later(waiting.pendingSince);
    waiting.unansweredSince = later(waiting.unansweredSince);
  }

  noteRead(read: EntryOf<'read'>): void {
    // A controller that never watched again came back only because the tool restarted it.
    if (this.failedRead?.waitedMs === undefined) this.failedRead = read.code === undefined ? undefined : read;
    if (read.verb !== 'watch' || read.code !== undefined) return;
    this.relistedAt = read.at;
    this.noteStimulus(read.at);
  }

  noteStep({at, action, text, fault}: EntryOf<'step'>): void {
    this.steps.push(text);
    this.action = action;
    this.faulted ||= fault === true;
    this.#stepAt = action === 'burst' ? Infinity : at;
  }

  /** However late our watch shows what a step did, the controller may have seen it as soon as the step began. */
  noteInput(at: number, sentAt = Math.min(this.#stepAt, at - WATCH_DELAY_MS)): void {
    this.noteStimulus(at);
    this.inputAt = at;
    this.inputSentAt = sentAt;
    this.reactedAt = undefined;
    this.longestSilenceMs = 0;
  }

  noteEdits({kind}: KubeObject, edits: Edit[]): void {
    const earlier = this.editedFields.filter((old) => old.kind !== kind || !edits.some(({path}) => path === old.path));
    this.editedFields = [...earlier, ...edits.map((edit) => ({...edit, kind, step: this.steps.length}))];
  }

  /** A change to timestamps or order alone is not meaningful: it doesn't show that the controller still had work to do. */
  noteOutput(at: number, isMeaningful: boolean): void {
    if (isMeaningful) this.longestSilenceMs = Math.max(this.longestSilenceMs, at - this.quietSince);
    this.quietSince = this.outputAt = at;
    this.firstOutputAt ??= at;
    this.reactedAt ??= at;
  }
}
