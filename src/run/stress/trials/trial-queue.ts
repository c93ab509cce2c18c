import type {History} from '../../../model/history.js';
import type {ScenarioPlanned} from '../../../model/trial.js';
import {showList} from '../../../model/words.js';
import type {Clock} from '../../../process/clock.js';
import type {Copies} from '../copies/copies.js';
import {ControllerHung, UpdateDeclined} from '../copies/skipped.js';
import type {Budget} from '../plans/budget.js';
import {fieldsIn, identityOf, nextFirst, type Script} from '../plans/order.js';
import type {Spec} from '../values/spec.js';
import type {Field} from '../values/vary.js';
import type {ControllerActivity} from './controller-activity.js';
import type {ScriptQueue} from './dispatcher.js';
import {hangNote} from './hang-note.js';
import type {Pace} from './pace.js';
import type {Probes} from './probes.js';
import type {Restarts} from './restarts.js';
import {NothingToRecover} from './stuck-pod.js';
import type {Suspects} from './suspects.js';
import type {TrialResult} from './trial-runner.js';
import type {Trials} from './trials.js';

/** After a controller has hung this often, no more trials begin. */
const MOST_HANGS = 3;
/** Long enough for every trial that is waiting to poll again, and so to end. */
const ENDING_MS = 1000;

interface TrialQueueDeps {
  /** The trials for these specs. `notes` are for the scenarios that have none. */
  scriptsFor: (specs: Spec[]) => {scripts: Script[]; notes: ScenarioPlanned[]};
  clock: Clock;
  history: Pick<History, 'append'>;
  budget: Pick<Budget, 'mayBegin'>;
  suspects: Pick<Suspects, 'anyOverdue'>;
  probes: Pick<Probes, 'showsHang'>;
  restarts: Pick<Restarts, 'due' | 'kill' | 'start'>;
  trials: Pick<Trials, 'undecided' | 'interruption'>;
  copies: Pick<Copies, 'lastWriteAt'>;
  pace: Pick<Pace, 'quietMs'>;
  activity: Pick<ControllerActivity, 'lastLine'>;
  timeoutMs: number;
}

/** The trials that one target has yet to get. They are planned again when a field turns out to be one that can't be updated. */
export class TrialQueue implements ScriptQueue {
  waiting: Script[];
  done = 0;
  #running = 0;
  readonly #begun = new Set<string>();
  #hangs = 0;
  /** The trials that the current hang has ended, and the recovery from it. */
  #hang?: {ended: TrialResult[]; recovery: Promise<void>};

  constructor(
    private readonly deps: TrialQueueDeps,
    private readonly base: Spec,
    private specs: Spec[],
    readonly parallel: number,
  ) {
    const {scripts, notes} = deps.scriptsFor(specs);
    for (const note of notes) deps.history.append(note);
    this.waiting = scripts;
  }

  get left(): number {
    return this.waiting.length + this.#running;
  }

  mayBegin({priority}: Script): boolean {
    const {trials, budget, suspects} = this.deps;
    return !trials.interruption && budget.mayBegin(priority, suspects.anyOverdue);
  }

  /** Puts back trials that were ended early, and leaves out any that change one of these fields. */
  again(ended: TrialResult[], fields: Field[] = []): void {
    for (const {scenario, planned} of ended) this.#begun.delete(identityOf({scenario, steps: planned}));
    this.#leaveOut(fields);
  }

  onBegin(script: Script): void {
    this.#running++;
    this.#begun.add(identityOf(script));
  }

  async onDone(result: TrialResult): Promise<void> {
    const {skipped, steps} = result;
    this.#running--;
    this.done++;
    const testedNothing = result.hadNoEffect || skipped instanceof NothingToRecover;
    if (testedNothing && result.priority === 'scenario') this.waiting = nextFirst(this.waiting, result.scenario);
    if (skipped instanceof UpdateDeclined && fieldsIn(steps).length === 1) this.#leaveOut(fieldsIn(steps));
    if (!(skipped instanceof ControllerHung)) return;
    // A trial that was waiting for its turn may end only after the recovery.
    if (!this.#hang && !this.deps.probes.showsHang) return;
    this.#hang ??= {ended: [], recovery: this.#recover().finally(() => (this.#hang = undefined))};
    this.#hang.ended.push(result);
    await this.#hang.recovery;
  }

  /** Ends the trials under way, restarts the controller, and goes on without the fields that may have led to the hang. */
  async #recover(): Promise<void> {
    const {clock, history, restarts, trials, copies, pace, activity, timeoutMs} = this.deps;
    // The step that it hung on may have come just after its last write.
    const hungAt = copies.lastWriteAt + pace.quietMs;
    const {lastLine} = activity;
    for (const trial of [...trials.undecided, ...restarts.due]) {
      if (trial.isScenario && trial.tree.steps.length > 0) trial.interruption = new ControllerHung();
    }
    await clock.sleep(ENDING_MS);
    const ended = this.#hang?.ended ?? [];
    const unfinished = ended.filter(
      ({trial: {tree}}) =>
        tree.editedFields.length > 0 && tree.settledAtStep < tree.steps.length && (tree.inputAt ?? 0) <= hungAt,
    );
    const fields = unfinished.map(({steps}) => fieldsIn(steps)).flatMap((own) => (own.length === 1 ? own : []));
    const names = showList(new Set(fields.map((field) => this.base.nameOf(field))), Infinity);
    history.append(
      hangNote(timeoutMs, lastLine, names && `Updates to ${names} were unfinished, and were not tried again.`),
    );
    this.again(ended, fields);
    if (++this.#hangs === MOST_HANGS) this.waiting = [];
    await restarts.kill();
    await restarts.start();
  }

  #leaveOut(fields: Field[]): void {
    this.specs = this.specs.filter(({field}) => !field || !fields.includes(field));
    if (this.#hangs < MOST_HANGS)
      this.waiting = this.deps.scriptsFor(this.specs).scripts.filter((script) => !this.#begun.has(identityOf(script)));
  }
}
