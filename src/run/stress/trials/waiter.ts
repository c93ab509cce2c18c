import type {History} from '../../../model/history.js';
import type {Settings} from '../../../model/settings.js';
import type {Expectation} from '../../../model/trial.js';
import {showDuration} from '../../../model/words.js';
import {observedGeneration} from '../../../judge/conditions.js';
import type {Assessment} from '../../../judge/end-state/assess.js';
import type {Clock} from '../../../process/clock.js';
import {
  ControllerHung,
  InvalidValue,
  OutOfTime,
  UpdateDeclined,
  WaitsForApplication,
  WriteRefused,
} from '../copies/skipped.js';
import {WatchDown, type Watches} from '../copies/watches.js';
import type {ControllerActivity} from './controller-activity.js';
import {decide, hasTooManyOutages, startWait, type NoVerdict} from './decide.js';
import type {Pace} from './pace.js';
import type {Probes} from './probes.js';
import type {Refusals} from './refusals.js';
import type {Suspects} from './suspects.js';
import type {TrialScheduler} from './trial-scheduler.js';
import type {Trial} from './trial.js';
import type {Uptime} from './uptime.js';
import type {Excuses, Facts, WaitMemory, WaitRules} from './wait-facts.js';

const POLL_MS = 50;
const SECOND_LOOK_POLL_MS = 250;
/** A trial that has gone quiet in the wrong state is most likely a finding, so even a failing run gives it this long past the budget. */
const SUSPECT_GRACE_MS = 75_000;

export interface Wait {
  /** Called at every look, since the snapshots of fresh objects can be renewed meanwhile. */
  expected(): Expectation;
  /** Whether the state must also last for the quiet period. */
  mustSettle: boolean;
  /** Called once the trial has gone quiet in the wrong state. The wait doesn't fail before this has finished. */
  confirm?(assessment: Assessment): Promise<void>;
  /** What the status says, if the controller has declined the update. The wait then ends with no verdict. */
  declined?(assessment: Assessment): string | undefined;
  /** Whether the controller's silences show how quick it is. Under a fault they never do. */
  measure?: boolean;
  /** Shorter than the run's. It applies only once the trial has gone quiet, and there is no second look. */
  timeoutMs?: number;
  /** Whether to keep a miss out of the history, because something else will be tried. */
  tentative?: boolean;
  /** For a tentative wait: whether there is no point in waiting longer. */
  isHopeless?(): boolean;
}

interface WaiterDeps {
  clock: Clock;
  history: Pick<History, 'append'>;
  settings: Pick<Settings, 'timeoutMs' | 'recheckMs'>;
  pace: Pace;
  scheduler: Pick<TrialScheduler, 'leave' | 'limit'>;
  suspects: Suspects;
  probes: Pick<Probes, 'facts' | 'backlogMs' | 'send'>;
  uptime: Pick<Uptime, 'since'>;
  watches: Pick<Watches, 'confirm' | 'isDown'>;
  activity: Pick<ControllerActivity, 'applicationWait'>;
  refusals?: Pick<Refusals, 'mayExplainFailure' | 'blameForFailure'>;
  /** Whether the trials of scenarios should be cut short. */
  isOutOfTime: (graceMs: number) => boolean;
  halt: AbortController;
}

/** What the loop has learnt from carrying out earlier decisions. */
interface Learnt {
  isConfirming: boolean;
  caughtUpAt: number;
}

/** Polls a trial: gathers the facts, asks `decide`, and does what that says. */
export class Waiter {
  constructor(private readonly deps: WaiterDeps) {}

  /** Whether the trial reached the expected state. Throws `Skipped` or `WatchDown` if it gets no verdict. */
  async waitFor(trial: Trial, wait: Wait): Promise<boolean> {
    try {
      return await this.#poll(trial, wait);
    } finally {
      this.deps.suspects.note(trial, false);
    }
  }

  async #poll(trial: Trial, wait: Wait): Promise<boolean> {
    const {clock, history, pace, scheduler, suspects, probes, halt} = this.deps;
    const {tree, copy} = trial;
    const rules = this.#rulesOf(wait);
    const learnt: Learnt = {isConfirming: false, caughtUpAt: 0};
    let memory = startWait(pace.congestedMs, clock.now());
    let silenceMs = tree.longestSilenceMs;

    for (; ; await clock.sleep((memory.secondLookMs && SECOND_LOOK_POLL_MS) ?? POLL_MS)) {
      if (hasTooManyOutages(rules, memory, tree.outageEndedAt)) throw new WatchDown();
      if (trial.interruption) throw trial.interruption;
      if (wait.isHopeless?.()) return false;
      this.#adjustPace(tree.longestSilenceMs > silenceMs && !tree.faulted ? tree.longestSilenceMs : 0);
      silenceMs = tree.longestSilenceMs;

      const expected = wait.expected();
      const assessment = trial.assess(expected);
      const graceMs = !assessment.holds && trial.isQuiet ? SUSPECT_GRACE_MS : 0;
      if (trial.isScenario && this.deps.isOutOfTime(graceMs)) throw new OutOfTime();
      const decision = decide(
        rules,
        this.#gather(trial, wait, expected, assessment, memory, learnt),
        memory,
        clock.now(),
      );
      const {next} = decision;
      memory = decision.memory;
      if (decision.sendProbe) void probes.send();
      if (decision.freeTurn) scheduler.leave(trial);
      suspects.note(trial, decision.isSuspect);
      const isLeftWrong = decision.isSuspect && trial.isQuiet && !learnt.isConfirming && !pace.isCongested;
      if (isLeftWrong && !rules.tentative && rules.timeoutMs === rules.runTimeoutMs)
        suspects.announceEarly(trial, assessment);

      const check = {type: 'check', trial: copy.id, expected} as const;
      switch (next.do) {
        case 'wait':
          break;
        case 'confirm-difference':
          learnt.isConfirming = true;
          wait.confirm?.(assessment).then(
            () => (learnt.isConfirming = false),
            (error: unknown) => halt.abort(error),
          );
          break;
        case 'confirm-watch':
          if (await this.#hadMissedChanges(trial)) learnt.caughtUpAt ||= clock.now();
          break;
        case 'look-again':
          suspects.announce(trial, assessment, `Looking again ${showDuration(next.afterMs)} after its last step.`);
          break;
        case 'pass':
          if (wait.measure && !tree.faulted && next.lateMs === undefined)
            pace.noteSilence(tree.longestSilenceMs, false);
          history.append({...check, waitedMs: next.waitedMs, rested: true, lateMs: next.lateMs});
          return true;
        case 'fail':
          if (next.failedSecondLook && givesFinding(expected)) suspects.confirm(assessment);
          if (!rules.tentative) history.append({...check, waitedMs: next.waitedMs, rested: next.settled});
          return false;
        case 'give-up':
          if (next.reason === 'write-refused') this.deps.refusals?.blameForFailure(trial.openedAt);
          throw errorFor(next);
      }
    }
  }

  #rulesOf({timeoutMs, mustSettle, tentative = false, ...wait}: Wait): WaitRules {
    const {timeoutMs: runTimeoutMs, recheckMs} = this.deps.settings;
    const canConfirm = wait.confirm !== undefined;
    return {timeoutMs: timeoutMs ?? runTimeoutMs, runTimeoutMs, recheckMs, mustSettle, tentative, canConfirm};
  }

  /** Lets as many trials act at once as the controller keeps up with. `silenceMs` is a wait that this trial has just had. */
  #adjustPace(silenceMs: number): void {
    const {pace, scheduler, probes, clock} = this.deps;
    const before = pace.acting;
    pace.noteBacklog(Math.max(probes.backlogMs, silenceMs), clock.now());
    if (pace.acting !== before) scheduler.limit = pace.acting;
  }

  #gather(
    trial: Trial,
    wait: Wait,
    expected: Expectation,
    assessment: Assessment,
    memory: WaitMemory,
    learnt: Learnt,
  ): Facts {
    const {pace, probes, suspects, uptime} = this.deps;
    const {tree, isScenario, actedAt, isVisible} = trial;
    return {
      trial: {
        isScenario,
        actedAt,
        changedAt: tree.quietSince,
        outageEndedAt: tree.outageEndedAt,
        caughtUpAt: learnt.caughtUpAt,
        isVisible,
        hasOutput: tree.outputAt !== undefined,
        showsLastStepSeen: showsLastStepSeen(trial),
        mayBeHalfMade: expected.state === 'healthy' && tree.children().length < pace.alone.children,
      },
      state: {
        matches: assessment.holds,
        hasUnmetAssertion: assessment.holds && trial.hasUnmetAssertion,
        isUnfinished: assessment.unfinished !== undefined,
        isInconclusive: assessment.skipReason !== undefined || assessment.doubt !== undefined,
        isKnownSymptom: suspects.isConfirmed(assessment),
        isKnownFault: assessment.stuckRollback !== undefined,
        isConfirming: learnt.isConfirming,
        declined: wait.declined?.(assessment),
      },
      probes: probes.facts,
      pace: {quietMs: pace.quietMs, isCongested: pace.isCongested, congestedMs: pace.congestedMs},
      upSince: uptime.since,
      excuses: memory.isWatchConfirmed && !assessment.holds ? this.#excusesOf(trial, assessment) : undefined,
    };
  }

  #excusesOf(trial: Trial, {unfinished, leftovers = []}: Assessment): Excuses {
    const {refusals, activity} = this.deps;
    const {copy, tree} = trial;
    // No call to an application can explain a child that outlives its parent.
    const hasOrphans = leftovers.length > 0 && !tree.liveTarget;
    const status = unfinished?.status ?? trial.status;
    return {
      writeRefused: refusals?.mayExplainFailure(trial.openedAt) ?? false,
      invalidValue: trial.hasInvalidValue,
      applicationWait: hasOrphans ? undefined : activity.applicationWait(copy, tree.inputAt ?? 0, status),
    };
  }

  /** Brings the watches up to date, and tells whether a trial that seemed quiet had in fact changed. */
  async #hadMissedChanges(trial: Trial): Promise<boolean> {
    const {watches} = this.deps;
    const {copy, tree} = trial;
    const seemedQuiet = trial.isQuiet || !copy.isCaughtUp;
    const {quietSince} = tree;
    await watches.confirm(copy);
    // What is shown now is the latest, even if the version that one of our writes made was never shown.
    if (!watches.isDown) copy.sawGap();
    return seemedQuiet && tree.quietSince !== quietSince;
  }
}

/** A fresh object that is unhealthy gives a finding only if others with its spec are healthy. */
function givesFinding(expected: Expectation): boolean {
  return expected.state !== 'healthy' || expected.othersHealthy === true;
}

function errorFor(why: NoVerdict): Error {
  switch (why.reason) {
    case 'watch-down':
      return new WatchDown();
    case 'controller-hung':
      return new ControllerHung();
    case 'write-refused':
      return new WriteRefused();
    case 'invalid-value':
      return new InvalidValue();
    case 'update-declined':
      return new UpdateDeclined(why.evidence);
    case 'waits-for-application':
      return new WaitsForApplication(why.evidence);
  }
}

/** A current observedGeneration shows that the controller has seen the last step, if that step moved the generation. */
function showsLastStepSeen({tree, copy}: Trial): boolean {
  const target = tree.liveTarget?.object;
  const onTargetAlone = [...(copy.spec?.values.keys() ?? [])].every(({of, path}) => {
    return of === copy.subject.target && path[0] !== 'metadata';
  });
  if (tree.faulted) return false;
  if (tree.action === 'create') return tree.steps.length === 1 && tree.outputAt !== undefined;
  const updated = (tree.action === 'update' || tree.action === 'burst') && onTargetAlone;
  return updated && target !== undefined && observedGeneration(target) !== undefined;
}
