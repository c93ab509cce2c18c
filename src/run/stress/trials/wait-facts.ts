/** What one wait asks for. It stays the same for the whole wait. */
export interface WaitRules {
  /** This wait's timeout. One that is shorter than the run's applies only once the trial is quiet. */
  timeoutMs: number;
  runTimeoutMs: number;
  /** How long after its last step a trial that missed the run's timeout gets a second look. Absent for none. */
  recheckMs?: number;
  /** The expected state must also last for the quiet period. */
  mustSettle: boolean;
  /** A miss is not recorded, because something else will be tried. */
  tentative: boolean;
  /** A difference can be checked against more fresh objects. */
  canConfirm: boolean;
}

/** What the history shows of the trial. */
interface TrialFacts {
  /** It tests the controller, as opposed to a fresh object or a survey. */
  isScenario: boolean;
  /** When its last step finished. */
  actedAt: number;
  /** When its quiet period last began again. */
  changedAt: number;
  /** When the last outage of the watch ended. */
  outageEndedAt: number;
  /** When a watch that had silently fallen behind first caught up during this wait. 0 if none has. */
  caughtUpAt: number;
  /** The watches are up, and have shown the tool's own last writes. */
  isVisible: boolean;
  /** The controller has written something for it. */
  hasOutput: boolean;
  /** Its own objects show that the controller has seen its last step, so no probe object is needed. */
  showsLastStepSeen: boolean;
  /** It has fewer children than the first fresh object, and no reference to be compared with. */
  mayBeHalfMade?: boolean;
}

/** How the trial's objects compare with what is expected. */
interface StateFacts {
  matches: boolean;
  /** It matches, but an `expect` assertion has yet to become true. */
  hasUnmetAssertion?: boolean;
  /** Some status says that the work is not finished. */
  isUnfinished: boolean;
  /** The judge would not blame the controller for the mismatch. */
  isInconclusive: boolean;
  /** Another trial with the same symptom was still wrong at its second look. */
  isKnownSymptom: boolean;
  /** A known fault of Kubernetes explains the mismatch, so it needs neither an excuse nor a second look. */
  isKnownFault?: boolean;
  /** The check against more fresh objects is under way. */
  isConfirming: boolean;
  /** What the status says, if the controller has declined a generated update. */
  declined?: string;
}

/** What the probe objects show of the controller's queue. */
export interface ProbeFacts {
  /** Serial trials share names, so a probe object would collide. The queue is then taken to be empty. */
  isSerial: boolean;
  /** The new objects that the controller has reacted to. */
  reactions: ReadonlyArray<{createdAt: number; reactedAt: number}>;
  /** When the latest probe object that got no reaction was sent. */
  unansweredAt: number;
  /** A controller that used to react has written nothing at all while a probe object waited out the timeout. */
  showsHang: boolean;
}

/** Causes of a wrong state that are not the controller's fault. */
export interface Excuses {
  /** The tap refused a write that the trial may have needed. */
  writeRefused: boolean;
  /** The server refuses a child because of a generated value. */
  invalidValue: boolean;
  /** What shows that the controller is waiting for its application. */
  applicationWait?: string;
}

/** Everything that is known at one look at a trial. */
export interface Facts {
  trial: TrialFacts;
  state: StateFacts;
  probes: ProbeFacts;
  pace: {quietMs: number; isCongested: boolean; congestedMs: number};
  /** When the controller last came back, or Infinity while it is stopped. */
  upSince: number;
  /** Costly to find, and read only while `WaitMemory.isWatchConfirmed`. */
  excuses?: Excuses;
}

/** What a wait carries from one look to the next. */
export interface WaitMemory {
  startedAt: number;
  /** The pace's `congestedMs` when the wait started. */
  congestedBeforeMs: number;
  /** Since when the expected state has held. */
  heldSince?: number;
  /** The watches were checked against the server since the last look. */
  isWatchConfirmed: boolean;
  /** The trial's `changedAt` when it was last checked against more fresh objects. */
  confirmedFor?: number;
  /** Set once it has missed the timeout: how long after its last step the second look comes. */
  secondLookMs?: number;
}

/** For how long the controller has been running, and has left the trial alone. */
export function idleMsOf(
  {isVisible, changedAt, actedAt}: Pick<TrialFacts, 'isVisible' | 'changedAt' | 'actedAt'>,
  upSince: number,
  now: number,
): number {
  return isVisible ? now - Math.max(changedAt, actedAt, upSince) : 0;
}

/** When the controller first reacted to an object created at or after `moment`, if it has. */
export function reactionAfter(
  {isSerial, reactions}: Pick<ProbeFacts, 'isSerial' | 'reactions'>,
  moment: number,
): number | undefined {
  if (isSerial) return moment;
  const times = reactions.filter(({createdAt}) => createdAt >= moment).map(({reactedAt}) => reactedAt);
  return times.length > 0 ? Math.min(...times) : undefined;
}

export function hasReacted({isSerial, reactions}: Pick<ProbeFacts, 'isSerial' | 'reactions'>): boolean {
  return isSerial || reactions.length > 0;
}
