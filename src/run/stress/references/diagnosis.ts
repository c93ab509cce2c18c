import {clip} from '../../../model/lines.js';
import {nameOf} from '../../../model/object.js';
import {showDuration} from '../../../model/words.js';
import {isInactive} from '../../../judge/kinds.js';
import {showRequest} from '../../../judge/writes/attempt.js';
import {isUnserved} from '../../../judge/writes/outcome.js';
import type {Clock} from '../../../process/clock.js';
import {PHASE_ANNOTATION} from '../../../sandbox/pod-status.js';
import {explainApplicationWait} from '../trials/application-wait.js';
import type {ControllerActivity} from '../trials/controller-activity.js';
import type {Trial} from '../trials/trial.js';
import type {Spec} from '../values/spec.js';

const LONGEST_STATUS = 320;

/** Why a fresh object can't be a reference. */
export interface Unusable {
  /** For the list of values that were left out. */
  brief: string;
  /** For the verdict, with what to do next. */
  message: string;
}

interface DiagnosisDeps {
  activity: Pick<ControllerActivity, 'repeatedError' | 'applicationWait'>;
  clock: Clock;
  isSandbox: boolean;
}

/** Explains what is wrong with a fresh object. */
export class Diagnosis {
  constructor(private readonly deps: DiagnosisDeps) {}

  /** What rules out a fresh object, even if its status shows no trouble. */
  problemBeyondStatus(trial: Trial, spec: Spec): Unusable | undefined {
    const {tree, copy} = trial;
    if (tree.target && !tree.liveTarget && !tree.closed) {
      return {
        brief: 'the controller deletes the object with it',
        message: `The controller deleted a ${freshOf(spec)}, so there is nothing to update. Choose other values.`,
      };
    }
    const write = trial.refusedWrite;
    if (write) {
      const refused = `the server refused the controller's ${showRequest(write)} of ${write.resource}`;
      const next = isUnserved(write)
        ? 'Add the CRD or webhook that it needs with -f, or choose a --kubernetes-version that serves it.'
        : 'Fix that, or choose other values.';
      return {brief: refused, message: `For a ${freshOf(spec)}, ${refused}: ${write.rejection?.message}. ${next}`};
    }
    // With no readiness in its status, the log is the only place where a controller can say that it can't use a value.
    const {activity} = this.deps;
    const error =
      spec.changed.length > 0 && !trial.saysHealthy ? activity.repeatedError(copy, tree.outputAt ?? 0) : undefined;
    if (error === undefined) return undefined;
    return {
      brief: 'the controller keeps logging an error for it',
      message: `For a ${freshOf(spec)}, the controller keeps logging an error: ${error}. Choose other values.`,
    };
  }

  /** For a fresh object that never became healthy and quiet. */
  whyUnusable(trial: Trial, spec: Spec): Unusable {
    const {activity, clock, isSandbox} = this.deps;
    const {unfinished} = trial.assess({state: 'healthy'});
    const evidence = activity.applicationWait(trial.copy, 0, unfinished?.status);
    const problem = this.problemBeyondStatus(trial, spec);
    if (problem && (evidence === undefined || trial.refusedWrite)) return problem;
    const [fresh, within] = [freshOf(spec), showDuration(1000 * Math.floor((clock.now() - trial.createdAt) / 1000))];
    if (!unfinished) {
      return {
        brief: 'a fresh object never stopped changing with it',
        message: `A ${fresh} was still being written to after ${within}, so it has no end state to compare with.`,
      };
    }
    const {member, status} = unfinished;
    const state = `${nameOf(member.object)}: ${clip(status.message, LONGEST_STATUS)}`;
    if (evidence !== undefined) {
      const judged = 'Only the creation of fresh objects was judged: no write was refused, and none went on in a loop.';
      return {
        brief: 'the controller waits for its application with it',
        message: `A ${fresh} never became healthy (${state}). ${explainApplicationWait(evidence, judged)}`,
      };
    }
    const brief = 'a fresh object never became healthy with it';
    if (status.state === 'silent') {
      const scope =
        trial.copy.naming.layout === 'scratch'
          ? ' If it watches only one namespace, pass -n NAME --same-namespace.'
          : '';
      return {
        brief,
        message: `No controller reacted to a ${fresh} within ${within}. Start it, or pass -- COMMAND.${scope}`,
      };
    }
    const error = activity.repeatedError(trial.copy, 0);
    const logged = error === undefined ? '' : ` The controller keeps logging: ${error}`;
    const hasEnded = trial.tree.children().some(({object}) => object.kind === 'Pod' && isInactive(object));
    const ended =
      hasEnded && isSandbox
        ? ` The sandbox ends at once a Pod whose restartPolicy is not Always. To keep it running, annotate it ${PHASE_ANNOTATION}=Running.`
        : '';
    return {
      brief,
      message: `A ${fresh} was not healthy after ${within} (${state}).${logged}${ended} Give it what it needs with -f or --with, choose other values, or raise --timeout. If that state is fine, name the condition that counts as intent.readyCondition in reconcile.yaml.`,
    };
  }
}

function freshOf(spec: Spec): string {
  return `fresh ${spec.subject.target.object.kind} with ${spec.toString()}`;
}
