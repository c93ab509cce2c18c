import {decide, hasTooManyOutages, startWait, type Decision} from '../../../../src/run/stress/trials/decide.js';
import type {Excuses, Facts, WaitRules} from '../../../../src/run/stress/trials/wait-facts.js';

export const QUIET = 2000;
export const TIMEOUT = 30_000;
export const RECHECK = 90_000;
export const POLL = 100;
/** The clock at the trial's last step. A story's times count from here. */
const START = 1_000_000;
const LONGEST_STORY = 600_000;

type Span = [from: number, to: number];

/** What happens to one trial after its last step. It begins in the wrong state. */
export interface Story {
  rules?: Partial<WaitRules>;
  /** Each write by the controller, and whether it leaves the state right. */
  writes?: Array<[at: number, right: boolean]>;
  /** How long the controller takes to react to a probe object. */
  probeMs?: number;
  /** How long more fresh objects take to make. */
  confirmMs?: number;
  watchDown?: Span[];
  controllerDown?: Span;
  congested?: Span;
  /** The controller has never reacted to any object. */
  neverReacted?: boolean;
  hasTap?: boolean;
  trial?: Partial<Facts['trial']>;
  state?: Partial<Facts['state']>;
  excuses?: Partial<Excuses>;
}

export type Moment = {at: number; isRight: boolean; isVisible: boolean} & Omit<Decision, 'memory'>;

/** Polls `decide` on a fake clock, as the run does, and gives every decision up to the one that ends the wait. */
export function play(story: Story): Moment[] {
  const {writes = [], probeMs = 0, confirmMs = 0, watchDown = [], controllerDown, congested} = story;
  const rules: WaitRules = {
    timeoutMs: TIMEOUT,
    runTimeoutMs: TIMEOUT,
    mustSettle: true,
    tentative: false,
    canConfirm: story.confirmMs !== undefined,
    ...story.rules,
  };
  const moments: Moment[] = [];
  const reactions = story.neverReacted ? [] : [{createdAt: START - 2, reactedAt: START - 1}];
  let memory = startWait(0, START);
  let probeSentAt: number | undefined;
  let unansweredAt = -Infinity;
  let confirmedAt = 0;

  for (let at = 0; at < LONGEST_STORY; at += POLL) {
    const now = START + at;
    const isIn = (span?: Span) => span !== undefined && span[0] <= at && at < span[1];
    if (probeSentAt !== undefined && now - probeSentAt >= Math.min(probeMs, TIMEOUT)) {
      if (probeMs <= TIMEOUT) reactions.push({createdAt: probeSentAt, reactedAt: probeSentAt + probeMs});
      else unansweredAt = probeSentAt;
      probeSentAt = undefined;
    }
    const [writtenAt, isRight] = writes.findLast(([time]) => time <= at) ?? [0, false];
    const isVisible = !watchDown.some(isIn);
    const outageEndedAt = Math.max(0, ...watchDown.filter(([, to]) => to <= at).map(([, to]) => START + to));
    const backAt = controllerDown && at >= controllerDown[1] ? START + controllerDown[1] : 0;
    const facts: Facts = {
      trial: {
        isScenario: true,
        actedAt: START,
        changedAt: START + writtenAt,
        outageEndedAt,
        caughtUpAt: 0,
        isVisible,
        hasOutput: true,
        showsLastStepSeen: false,
        ...story.trial,
      },
      state: {
        matches: isRight,
        isUnfinished: false,
        isInconclusive: false,
        isKnownSymptom: false,
        isConfirming: now < confirmedAt,
        ...story.state,
      },
      probes: {
        isSerial: false,
        reactions,
        unansweredAt,
        showsHang: !!story.hasTap && unansweredAt >= START + writtenAt,
      },
      pace: {
        quietMs: QUIET,
        isCongested: isIn(congested),
        congestedMs: congested ? Math.max(0, Math.min(at, congested[1]) - congested[0]) : 0,
      },
      upSince: isIn(controllerDown) ? Infinity : backAt,
      excuses: {writeRefused: false, invalidValue: false, ...story.excuses},
    };
    const {memory: remembered, ...decision} = decide(rules, facts, memory, now);
    if (hasTooManyOutages(rules, memory, outageEndedAt)) decision.next = {do: 'give-up', reason: 'watch-down'};
    memory = remembered;
    moments.push({at, isRight, isVisible, ...decision});
    if (decision.sendProbe) probeSentAt ??= now;
    if (decision.next.do === 'confirm-difference') confirmedAt = now + confirmMs;
    if (['pass', 'fail', 'give-up'].includes(decision.next.do)) break;
  }
  return moments;
}
