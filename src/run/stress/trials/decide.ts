import {hasReacted, idleMsOf, reactionAfter, type Facts, type WaitMemory, type WaitRules} from './wait-facts.js';

/** Each outage of the watch starts the timeout again. If they still come after this many timeouts, there is no verdict. */
const TIMEOUTS_OF_OUTAGES = 4;
/** A trial that is wrong after this many quiet periods is unlikely to become right soon. */
const QUIET_PERIODS_TO_SUSPECT = 3;

export type NoVerdict =
  | {reason: 'watch-down' | 'controller-hung' | 'write-refused' | 'invalid-value'}
  | {reason: 'update-declined' | 'waits-for-application'; evidence: string};

type Next =
  | {do: 'wait'}
  /** Make more fresh objects, to rule out chance as the cause of a difference. */
  | {do: 'confirm-difference'}
  /** Check the watches against the server, since a dead connection looks like a quiet controller. */
  | {do: 'confirm-watch'}
  /** It missed the timeout. Keep it until `afterMs` after its last step. */
  | {do: 'look-again'; afterMs: number}
  /** `lateMs` is how long it took, if that was longer than the timeout. */
  | {do: 'pass'; waitedMs: number; lateMs?: number}
  | {do: 'fail'; waitedMs: number; settled: boolean; failedSecondLook: boolean}
  | ({do: 'give-up'} & NoVerdict);

export interface Decision {
  next: Next;
  memory: WaitMemory;
  sendProbe: boolean;
  /** The trial is only waiting, so another may act in its place. */
  freeTurn: boolean;
  /** It has been wrong for long enough that it will probably fail. */
  isSuspect: boolean;
}

/** What follows from the facts and the time. */
interface Look {
  /** When the timeout started. Time in which the controller or the watch was down doesn't count. */
  since: number;
  waitedMs: number;
  holds: boolean;
  isQuiet: boolean;
  isSlow: boolean;
  /** `pending`: nothing shows yet that the controller has got to this trial. `answered`: something has only just shown it. */
  probe: 'pending' | 'unanswered' | 'answered' | 'passed';
  settled: boolean;
}

export function startWait(congestedMs: number, now: number): WaitMemory {
  return {startedAt: now, congestedBeforeMs: congestedMs, isWatchConfirmed: false};
}

/** Whether outages of the watch have restarted the timeout for so long that the wait would never end. */
export function hasTooManyOutages(rules: WaitRules, {startedAt}: WaitMemory, outageEndedAt: number): boolean {
  return outageEndedAt > startedAt + TIMEOUTS_OF_OUTAGES * rules.runTimeoutMs + (recheckMsOf(rules) ?? 0);
}

/**
 * Decides what to do after one look at a trial. It passes as soon as the expected state has held for long enough. It
 * fails only after the whole timeout, and after the second look if there is one.
 */
export function decide(rules: WaitRules, facts: Facts, memory: WaitMemory, now: number): Decision {
  const look = lookAt(rules, facts, memory, now);
  const {waitedMs, holds, isQuiet, isSlow, probe} = look;
  const {trial, probes, pace} = facts;
  if (probe === 'unanswered' && !rules.tentative && probes.showsHang && (trial.isScenario || !trial.hasOutput)) {
    const next: Next = {do: 'give-up', reason: 'controller-hung'};
    return {next, memory, sendProbe: false, freeTurn: false, isSuspect: false};
  }
  const unchangedMs = trial.mayBeHalfMade && holds ? now - trial.changedAt : Infinity;
  // Under a backlog, silence may only mean that its turn has not come, and letting another act would add to the backlog.
  const isIdle = (isQuiet || isSlow) && (!pace.isCongested || waitedMs > rules.runTimeoutMs / 2);
  return {
    ...nextStep(rules, facts, memory, look, now),
    sendProbe: probe === 'pending' && Math.min(waitedMs, unchangedMs) >= pace.quietMs / 4,
    freeTurn: holds ? rules.mustSettle : isIdle,
    isSuspect: !holds && isSlow,
  };
}

function lookAt(rules: WaitRules, facts: Facts, {secondLookMs}: WaitMemory, now: number): Look {
  const {trial, probes, upSince} = facts;
  const {quietMs} = facts.pace;
  const since = Math.max(trial.actedAt, upSince, trial.caughtUpAt, trial.outageEndedAt);
  const waitedMs = now - since;
  const holds = facts.state.matches && trial.isVisible;
  const isQuiet = idleMsOf(trial, upSince, now) >= quietMs;

  // A controller may write defaults or a finalizer, and then queue the object again behind all the others.
  const isInDoubt = holds && trial.mayBeHalfMade === true;
  // Until the controller has reacted to something, a probe object would only wait out a second timeout.
  const needsProbe = holds
    ? (rules.mustSettle && !trial.showsLastStepSeen) || isInDoubt
    : hasReacted(probes) && waitedMs >= rules.timeoutMs - quietMs;
  // A second look counts only if the controller was still at work after the first.
  const awaitedFrom = secondLookMs === undefined || holds ? since : Math.min(since + rules.timeoutMs, now);
  const from = isInDoubt ? Math.max(since, trial.changedAt) : awaitedFrom;
  const reactedAt = needsProbe ? reactionAfter(probes, from) : since;
  let probe: Look['probe'];
  if (reactedAt === undefined) probe = probes.unansweredAt >= from ? 'unanswered' : 'pending';
  else probe = now - reactedAt >= quietMs / 2 ? 'passed' : 'answered';

  const isSlow = waitedMs > QUIET_PERIODS_TO_SUSPECT * quietMs;
  // The judge reports a false assertion only once it has had the run's whole timeout.
  const awaitsAssertion = facts.state.hasUnmetAssertion === true && waitedMs < rules.runTimeoutMs;
  const settled = !(rules.mustSettle || isInDoubt) || (isQuiet && probe === 'passed' && !awaitsAssertion);
  return {since, waitedMs, holds, isQuiet, isSlow, probe, settled};
}

function nextStep(
  rules: WaitRules,
  facts: Facts,
  before: WaitMemory,
  look: Look,
  now: number,
): Pick<Decision, 'next' | 'memory'> {
  const {trial, state} = facts;
  const {holds, settled} = look;
  if (!holds && look.isQuiet) {
    if (state.declined !== undefined)
      return {next: {do: 'give-up', reason: 'update-declined', evidence: state.declined}, memory: before};
    if (needsConfirming(rules, facts, before, look))
      return {next: {do: 'confirm-difference'}, memory: {...before, confirmedFor: trial.changedAt}};
  }

  const memory = {...before, heldSince: holds ? (before.heldSince ?? now) : undefined};
  if (!(holds && settled) && !isOverdue(rules, facts, memory, look))
    return {next: {do: 'wait'}, memory: {...memory, isWatchConfirmed: false}};
  // A state that only has to be reached, and has been, needs no proof that the watch is alive.
  if (!memory.isWatchConfirmed && (rules.mustSettle || !holds))
    return {next: {do: 'confirm-watch'}, memory: {...memory, isWatchConfirmed: true}};

  const next = verdictOf(rules, facts, memory, look);
  if (next.do !== 'look-again') return {next, memory};
  return {next, memory: {...memory, secondLookMs: next.afterMs, isWatchConfirmed: false}};
}

/** Once for each wrong state that the trial goes quiet in. While its status says that it is still at work, not at once. */
function needsConfirming(rules: WaitRules, {trial, state}: Facts, {confirmedFor}: WaitMemory, look: Look): boolean {
  const seemsFinal = !state.isUnfinished || look.isSlow || look.waitedMs > rules.timeoutMs / 2;
  return rules.canConfirm && seemsFinal && !state.isConfirming && confirmedFor !== trial.changedAt;
}

/** Whether its time is up, and neither a backlog nor chance could still explain its state. */
function isOverdue(rules: WaitRules, {trial, state, pace}: Facts, memory: WaitMemory, look: Look): boolean {
  const {timeoutMs, runTimeoutMs} = rules;
  const {heldSince, secondLookMs} = memory;
  const {since, waitedMs, holds, isQuiet, probe} = look;
  if (state.isConfirming || probe === 'pending' || probe === 'answered') return false;
  if (holds) {
    // What becomes right at the last moment still gets its quiet period, however long that has grown.
    const healedLate = heldSince !== undefined && heldSince - since > runTimeoutMs - pace.quietMs;
    const allowedMs = (healedLate ? recheckMsOf(rules) : secondLookMs) ?? runTimeoutMs;
    return probe === 'unanswered' || trial.changedAt - since >= allowedMs;
  }
  const extendedMs = state.isKnownSymptom || state.isKnownFault ? undefined : secondLookMs;
  return (isQuiet && waitedMs >= (extendedMs ?? timeoutMs)) || waitedMs >= (extendedMs ?? runTimeoutMs) + pace.quietMs;
}

function verdictOf(rules: WaitRules, facts: Facts, memory: WaitMemory, look: Look): Next {
  const {trial, state, pace} = facts;
  const {since, waitedMs, holds, settled} = look;
  const recheckMs = recheckMsOf(rules);
  if (!trial.isVisible) return {do: 'give-up', reason: 'watch-down'};
  if (holds && settled) {
    const tookMs = trial.changedAt - since;
    // Time in a backlog that the trials themselves caused is not held against the controller.
    const isLate = tookMs - (pace.congestedMs - memory.congestedBeforeMs) > rules.timeoutMs;
    return {do: 'pass', waitedMs, lateMs: recheckMs !== undefined && isLate ? tookMs : undefined};
  }
  if (holds || rules.tentative || state.isInconclusive || state.isKnownFault)
    return {do: 'fail', waitedMs, settled, failedSecondLook: false};
  const excuse = excuseOf(facts);
  if (excuse) return {do: 'give-up', ...excuse};
  const hadSecondLook = memory.secondLookMs !== undefined;
  if (recheckMs !== undefined && !hadSecondLook && !state.isKnownSymptom) return {do: 'look-again', afterMs: recheckMs};
  return {do: 'fail', waitedMs, settled, failedSecondLook: hadSecondLook};
}

function excuseOf({trial, excuses}: Facts): NoVerdict | undefined {
  if (excuses?.writeRefused) return {reason: 'write-refused'};
  if (excuses?.invalidValue && trial.isScenario) return {reason: 'invalid-value'};
  const evidence = excuses?.applicationWait;
  return evidence === undefined ? undefined : {reason: 'waits-for-application', evidence};
}

/** A shortened or tentative wait gets no second look. */
function recheckMsOf({timeoutMs, runTimeoutMs, tentative, recheckMs}: WaitRules): number | undefined {
  return timeoutMs === runTimeoutMs && !tentative ? recheckMs : undefined;
}
