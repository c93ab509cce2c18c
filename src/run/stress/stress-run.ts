import {setMaxListeners} from 'node:events';
import type {Write} from '../../model/write.js';
import type {Report} from '../../model/report.js';
import {Unreachable} from '../../kube/api-error.js';
import {discover} from '../../kube/discovery.js';
import {abortable, systemClock, type Clock} from '../../process/clock.js';
import {showFindingsEarly} from '../session/early-findings.js';
import type {Session} from '../session/session.js';
import {handlerRecorder} from '../../sources/kopf-handlers.js';
import {learnSecrets} from '../../sources/learn-secrets.js';
import {LiveSources} from '../session/live-sources.js';
import {messageOf, UserError} from '../../model/user-error.js';
import {acceptedOutlines} from './accepted.js';
import {Budget, defaultBudgetMs} from './plans/budget.js';
import {stressTarget} from './stress-target.js';
import {haltOnTrouble, type ExitHandling} from './halt-on-trouble.js';
import {stressInTurn} from './in-turn.js';
import {recordStart} from './record-start.js';
import type {Unjudged} from './trials/unjudged.js';
import {install} from './cluster/install.js';
import {Attribution} from './copies/attribution.js';
import {Cleanup} from './copies/cleanup.js';
import {Copies} from './copies/copies.js';
import {ControllerActivity} from './trials/controller-activity.js';
import {restartCommands} from './trials/restart-commands.js';
import {Creations} from './copies/creations.js';
import {Halted} from './trials/halted.js';
import {whyAbandoned} from './trials/trial-runner.js';
import {Refusals} from './trials/refusals.js';
import type {ControllerHandle} from './trials/controller-handle.js';
import {Suspects} from './trials/suspects.js';
import {WatchDown} from './copies/watches.js';
import {TrialRecorder} from './copies/trial-recorder.js';
import type {StressOptions} from './options.js';
import {stressUnderWorkingName} from './working-name.js';
import {markSingletons} from './cluster/singletons.js';
import {placeOf} from './cluster/place.js';
import type {Outline} from './outline.js';
import {tearDown, reportLeftovers} from './cluster/teardown.js';
import {SharedObjects} from './cluster/shared-objects.js';
import type {Subject} from './subject/subject.js';
import type {TestCluster} from './cluster/test-cluster.js';
import {makePlanFolder, savePlans} from './plans/save.js';

const LINES_SHOWN = 10;

/** Everything in a run that changes the cluster, from the first object installed to the last one removed. Always `close` it. */
export class StressRun {
  /** Ends the trials. */
  readonly #halt = new AbortController();
  /** Ends the watches, which the clean-up still needs after that. */
  readonly #watches = new AbortController();
  readonly #exits: ExitHandling = {survives: () => false};
  readonly #attribution: Attribution;
  readonly #recorder: TrialRecorder;
  readonly #activity: ControllerActivity;
  readonly #suspects: Suspects;
  readonly #cleanup: Cleanup;
  readonly #creations: Creations;
  /** A sandbox has no other users, and is removed as a whole. */
  readonly #sharedObjects?: SharedObjects;
  readonly #refusals?: Refusals;
  readonly #sources: LiveSources;
  readonly #commands?: ControllerHandle;

  constructor(
    private readonly options: StressOptions,
    private readonly testCluster: TestCluster,
    private readonly session: Session,
    private readonly run: string,
    private readonly clock: Clock = systemClock,
  ) {
    const {cluster, sandbox, subjects} = testCluster;
    const {history, progress} = session;
    setMaxListeners(0, this.#halt.signal);
    this.#attribution = new Attribution(run, sandbox !== undefined);
    this.#recorder = new TrialRecorder(history, this.#attribution, subjects, clock);
    this.#suspects = new Suspects((text) => progress.note(text));
    this.#activity = new ControllerActivity(this.#attribution, clock, (copy) => this.#recorder.takePodCall(copy));
    sandbox?.onExec((exec) => this.#activity.takeExec(exec));
    this.#cleanup = new Cleanup(cluster, clock, sandbox !== undefined, options.settings.timeoutMs);
    this.#commands = options.restart && restartCommands(options.restart, history, clock);
    this.#creations = new Creations(cluster, this.#halt.signal);
    const runsController = options.controllerCommand.length > 0 || options.restart !== undefined;
    this.#sharedObjects = sandbox ? undefined : new SharedObjects(cluster, run, subjects, runsController);
    const targets = subjects.map(({target}) => target.type);
    const allowed = options.unconfined ? undefined : testCluster.surroundings?.allowed;
    this.#refusals = allowed && new Refusals(run, this.#attribution, targets, allowed, clock);
    const onWrite = (write: Write, at: number): void => {
      this.#recorder.takeWrite(write, at);
      this.#sharedObjects?.takeWrite(write);
    };
    const auditLogs = [...(sandbox ? [sandbox.auditLog] : []), ...options.auditLogs];
    const recordHandler = handlerRecorder(history);
    const onControllerLine = (line: string): void => {
      recordHandler(line);
      this.#activity.takeLine(line);
    };
    this.#sources = new LiveSources(
      {cluster, history, progress, onWrite},
      {...options, auditLogs, onControllerLine, confinement: this.#refusals},
    );
  }

  async execute(planned: Outline[]): Promise<Report> {
    const {savePlans: plansDir, signal} = this.options;
    const {history, judge, progress, failed} = this.session;
    signal.throwIfAborted();
    if (plansDir !== undefined) await makePlanFolder(plansDir);
    recordStart(history, this.options, planned, this.testCluster);
    history.listen((entry) => entry.type === 'controller' && this.#cleanup.noteController(entry.event, entry.at));
    haltOnTrouble(this.#halt, [signal, failed], history, this.testCluster, this.#exits);
    showFindingsEarly(history, judge, progress);
    let isSetUp = false;
    try {
      await this.#setUp();
      isSetUp = true;
      await this.#stressAll(planned);
    } catch (error) {
      const cause: unknown = this.#halt.signal.reason ?? error;
      // One trial can be given up when the watch or the server is down, but not the fresh objects that all trials need.
      if (cause instanceof WatchDown) history.append({type: 'limit', message: cause.message, inconclusive: true});
      else if (cause instanceof Unreachable && isSetUp)
        history.append({type: 'limit', message: whyAbandoned(cause), inconclusive: true});
      else if (!(cause instanceof Halted)) throw error;
      this.#stop();
    }
    await this.#sources.finish();
    this.#recorder.close();
    for (const message of this.#activity.execNotes()) history.append({type: 'limit', message});
    for (const limit of this.#refusals?.limits() ?? []) history.append(limit);
    if (!signal.aborted) this.#showLastLines();
    const report = await this.session.finish(signal.aborted || failed.aborted ? 'interrupted' : 'finished');
    await savePlans(report.findings);
    return report;
  }

  async close(): Promise<void> {
    const {progress} = this.session;
    const objects = this.#sharedObjects && {
      run: this.run,
      attribution: this.#attribution,
      cleanup: this.#cleanup,
      sharedObjects: this.#sharedObjects,
    };
    this.#stop();
    try {
      await this.#commands?.start().catch((error: unknown) => {
        progress.note(`The controller may still be stopped. ${messageOf(error)}`);
      });
      if (this.#sources.controller?.running === false) this.#cleanup.noteController('exited');
      else this.#cleanup.startGracePeriod();
      if (!objects) return;
      progress.update(`Cleaning up after run ${this.run}`);
      await this.#creations.settled();
      await tearDown(objects, this.#sources.controller, this.options.settings.timeoutMs);
    } finally {
      this.#watches.abort();
      await this.#sources.close().finally(() => this.#sharedObjects?.end());
      if (objects) reportLeftovers(objects, progress);
    }
  }

  #stop(): void {
    this.#halt.abort(new Halted());
  }

  async #setUp(): Promise<void> {
    const {cluster, subjects, installation} = this.testCluster;
    const {signal} = this.#halt;
    const namespace = this.options.sameNamespace ? cluster.namespace : undefined;
    const shared = subjects.flatMap((subject) => subject.shared);
    if (this.#sharedObjects) await this.#sharedObjects.begin(this.session, signal, () => this.#stop());
    else await install(cluster, [...installation.objects, ...shared], this.run, () => {}, signal);
    await this.#sources.open(namespace, signal);
    if (this.options.controllerCommand.length > 0) await learnSecrets(cluster, namespace, signal);
    await this.#sources.runController(signal, () => {}, installation.operator);
    if (this.testCluster.sandbox) this.#sources.tap?.listen((route) => route && this.#activity.takeConnection(route));
    this.#sources.tap?.listen((route) => route && this.#activity.takeRequest(route));
    // The controller may have installed kinds of its own.
    const {types} = await discover(cluster);
    await this.#recorder.watches.start(cluster, types, namespace, this.#watches.signal);
  }

  async #stressAll(planned: Outline[]): Promise<void> {
    const {history, progress} = this.session;
    const {targets, budgetMs} = this.options;
    // These come after the set-up, since a webhook may refuse a sample or a name, or fill in what a sample lacks.
    await markSingletons(this.testCluster, this.run, this.options.sameNamespace);
    const outlines = await acceptedOutlines(planned, this.testCluster, this.run, (message) => {
      progress.note(message);
      history.append({type: 'limit', message});
    });
    for (const {name} of planned.flatMap((each) => (outlines.includes(each) ? [] : (each.given ?? [])))) {
      const message = `${name} got no verdict: the server refuses its target.`;
      history.append({type: 'limit', message, inconclusive: true});
    }
    const hasPlans = planned.some(({given}) => given);
    const areSamples = !hasPlans && planned.length > targets.length;
    const budget = new Budget(budgetMs ?? (hasPlans ? Infinity : defaultBudgetMs(targets)), () => this.clock.now());
    await stressInTurn({outlines, areSamples, budget, history, stress: (each) => this.#stressTarget(each, budget)});
  }

  async #stressTarget(outline: Outline, budget: Budget): Promise<Unjudged | undefined> {
    const {history, judge, progress} = this.session;
    const {sandbox} = this.testCluster;
    const {tap} = this.#sources;
    const {cluster} = this.#creations;
    const place = await placeOf(outline, this.testCluster, tap, history);
    if (!place) return undefined;
    const copiesOf = (subject: Subject): Copies =>
      new Copies({
        ...place,
        run: this.run,
        cluster,
        clock: this.clock,
        subject,
        attribution: this.#attribution,
        recorder: this.#recorder,
        cleanup: this.#cleanup,
      });
    const inputs = {
      copies: copiesOf(outline.subject),
      watches: this.#recorder.watches,
      attribution: this.#attribution,
      controller: this.#controllerHandle(),
      tap,
      refusals: this.#refusals,
      activity: this.#activity,
      clock: abortable(this.clock, this.#halt.signal),
      history,
      judge,
      settings: this.options.settings,
      budget,
      suspects: this.#suspects,
      collectsGarbage: sandbox?.collectsGarbage ?? true,
      isSandbox: sandbox !== undefined,
      surroundings: this.testCluster.surroundings,
      exits: this.#exits,
      halt: this.#halt,
    };
    return stressUnderWorkingName({inputs, outline, cluster, home: place.home, copiesOf}, () =>
      stressTarget(inputs, outline, cluster, progress),
    );
  }

  #controllerHandle(): ControllerHandle | undefined {
    const {controller} = this.#sources;
    if (!controller) return this.#commands;
    return {
      isChildProcess: true,
      stop: () => controller.stop(),
      kill: () => controller.kill(),
      start: () => controller.start(),
      startOldVersion: () =>
        controller.startOldVersion().catch((error: unknown) => {
          // The report has room for only the end of its output.
          if (error instanceof UserError) this.session.progress.note(error.message);
          throw error;
        }),
    };
  }

  #showLastLines(): void {
    const {findings, scenarios} = this.session.judge.report();
    const wentWrong =
      findings.some(({severity}) => severity === 'error') || scenarios.some(({verdict}) => verdict === 'inconclusive');
    const lines = wentWrong ? (this.#sources.controller?.output().slice(-LINES_SHOWN) ?? []) : [];
    if (lines.length > 0) this.session.progress.note(["The controller's last lines:", ...lines].join('\n  '));
  }
}
