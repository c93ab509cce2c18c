import {createHash} from 'node:crypto';
import {setMaxListeners} from 'node:events';
import type {Write} from '../history/write.js';
import type {Report} from '../judge/report.js';
import {discover} from '../kube/discovery.js';
import type {Session} from '../report/session.js';
import {LiveSources} from '../sources/live-sources.js';
import {messageOf} from '../user-error.js';
import {experiment} from './experiment.js';
import {install} from './install.js';
import {Attribution} from './lab/attribution.js';
import {Cleanup} from './lab/cleanup.js';
import {commandsSwitch} from './lab/commands-switch.js';
import {Creations} from './lab/creations.js';
import {Halted, Lab} from './lab/lab.js';
import type {Rig, Switch} from './lab/rig.js';
import {Unseen} from './lab/wait.js';
import {Witness} from './lab/witness.js';
import type {StressOptions} from './options.js';
import {placeOf} from './place.js';
import {summaryOf, type Plan} from './plan.js';
import {argumentFor} from './subject/subject.js';
import {tearDown, tellOfLeftovers} from './teardown.js';
import {Tenancy} from './tenancy.js';
import type {Venue} from './venue.js';

const LINES_SHOWN = 10;

/** Everything in a run that changes the cluster, from the first object installed to the last one removed. Always `close` it. */
export class Conductor {
  /** Ends the trials. */
  readonly #halt = new AbortController();
  /** Ends the watches, which the clean-up still needs after that. */
  readonly #watches = new AbortController();
  readonly #attribution: Attribution;
  readonly #witness: Witness;
  readonly #cleanup: Cleanup;
  readonly #creations: Creations;
  /** A sandbox has no other users, and goes as a whole. */
  readonly #tenancy?: Tenancy;
  readonly #sources: LiveSources;
  readonly #commands?: Switch;

  constructor(
    private readonly options: StressOptions,
    private readonly venue: Venue,
    private readonly session: Session,
    private readonly run: string,
  ) {
    const {cluster, sandbox, subjects} = venue;
    const {history, progress} = session;
    setMaxListeners(0, this.#halt.signal);
    this.#attribution = new Attribution(run);
    this.#witness = new Witness(history, this.#attribution, subjects);
    this.#cleanup = new Cleanup(cluster, sandbox !== undefined, options.settings.timeoutMs);
    this.#commands = options.restart && commandsSwitch(options.restart, history);
    this.#creations = new Creations(cluster, this.#halt.signal);
    const drives = options.controllerCommand.length > 0 || options.restart !== undefined;
    this.#tenancy = sandbox ? undefined : new Tenancy(cluster, run, subjects, drives);
    const onWrite = (write: Write, at: number): void => {
      this.#witness.takeWrite(write, at);
      this.#tenancy?.takeWrite(write);
    };
    const auditLogs = [...(sandbox ? [sandbox.auditLog] : []), ...options.auditLogs];
    this.#sources = new LiveSources({cluster, history, progress, onWrite}, {...options, auditLogs});
  }

  async conduct(plans: Plan[]): Promise<Report> {
    const {settings, seed, shard, replay, signal} = this.options;
    const {history, failed} = this.session;
    signal.throwIfAborted();
    const subject = plans.map((plan) => argumentFor(plan.subject.target)).join(' ');
    history.append({
      type: 'run',
      command: 'stress',
      subject,
      settings,
      seed,
      shard: shard && {...shard, plan: this.#digestOf(plans)},
      replay,
    });
    for (const message of this.venue.sandbox?.limits ?? []) history.append({type: 'limit', message});
    this.#haltOnTrouble();
    try {
      await this.#setUp();
      for (const plan of plans) await this.#experiment(plan);
    } catch (error) {
      const cause: unknown = this.#halt.signal.reason ?? error;
      // A trial can be given up alone, but not the fresh objects that all are compared with.
      if (cause instanceof Unseen) history.append({type: 'limit', message: cause.message, inconclusive: true});
      else if (!(cause instanceof Halted)) throw error;
      this.#stop();
    }
    await this.#sources.finish();
    this.#witness.close();
    if (!signal.aborted) this.#showLastLines();
    return this.session.finish(signal.aborted || failed.aborted ? 'interrupted' : 'finished');
  }

  async close(): Promise<void> {
    const {progress} = this.session;
    const stay = this.#tenancy && {
      run: this.run,
      attribution: this.#attribution,
      cleanup: this.#cleanup,
      tenancy: this.#tenancy,
    };
    this.#stop();
    try {
      await this.#commands?.start().catch((error: unknown) => {
        progress.note(`The controller may still be stopped. ${messageOf(error)}`);
      });
      const isGone = this.#sources.controller?.running === false;
      this.#cleanup.upSince = isGone ? -Infinity : Math.min(this.#cleanup.upSince, Date.now());
      if (!stay) return;
      progress.update(`Cleaning up after run ${this.run}`);
      await this.#creations.settled();
      await tearDown(stay, this.#sources.controller, this.options.settings.timeoutMs);
    } finally {
      this.#watches.abort();
      await this.#sources.close().finally(() => this.#tenancy?.end());
      if (stay) tellOfLeftovers(stay, progress);
    }
  }

  #digestOf(plans: Plan[]): string {
    const tried = plans.map((plan) => summaryOf(plan, this.venue)).map(({vary, scenarios}) => [vary, scenarios]);
    return createHash('sha256').update(JSON.stringify(tried)).digest('hex').slice(0, 8);
  }

  #stop(): void {
    this.#halt.abort(new Halted());
  }

  #haltOnTrouble(): void {
    const {history, failed} = this.session;
    for (const signal of [this.options.signal, failed]) signal.addEventListener('abort', () => this.#stop());
    void this.venue.sandbox?.failure.then((message) => {
      history.append({type: 'limit', message, inconclusive: true});
      this.#stop();
    });
    history.listen((entry) => {
      if (entry.type !== 'controller') return;
      this.#cleanup.upSince = {started: entry.at, stopped: Infinity, exited: -Infinity}[entry.event];
      if (entry.event === 'exited') this.#stop();
    });
  }

  async #setUp(): Promise<void> {
    const {cluster, subjects} = this.venue;
    const {signal} = this.#halt;
    const namespace = this.options.sameNamespace ? cluster.namespace : undefined;
    const shared = subjects.flatMap((subject) => subject.shared);
    if (this.#tenancy) await this.#tenancy.begin(this.session, signal, () => this.#stop());
    else await install(cluster, shared, this.run, () => {}, signal);
    await this.#sources.open(namespace, signal);
    await this.#sources.runController(signal, () => {});
    // The controller may have installed kinds of its own.
    const {types} = await discover(cluster);
    await this.#witness.watches.start(cluster, types, namespace, this.#watches.signal);
  }

  async #experiment(plan: Plan): Promise<void> {
    const {history, judge, progress} = this.session;
    const place = await placeOf(plan, this.venue, this.#sources.tap, history);
    if (!place) return;
    const lab = new Lab({
      ...place,
      run: this.run,
      cluster: this.#creations.cluster,
      subject: plan.subject,
      settings: this.options.settings,
      history,
      judge,
      attribution: this.#attribution,
      witness: this.#witness,
      cleanup: this.#cleanup,
      halt: this.#halt,
      rig: this.#rig(),
    });
    await experiment(lab, plan, progress);
  }

  #rig(): Rig {
    const {tap, controller} = this.#sources;
    const own = controller && {
      prompt: true,
      stop: () => controller.stop(),
      kill: () => controller.kill(),
      start: () => controller.start(),
    };
    return {tap, controller: own ?? this.#commands, collectsGarbage: this.venue.sandbox?.collectsGarbage ?? true};
  }

  #showLastLines(): void {
    const {findings, scenarios} = this.session.judge.report();
    const wentWrong =
      findings.some(({severity}) => severity === 'error') || scenarios.some(({verdict}) => verdict === 'inconclusive');
    const lines = wentWrong ? (this.#sources.controller?.output().slice(-LINES_SHOWN) ?? []) : [];
    if (lines.length > 0) this.session.progress.note(["The controller's last lines:", ...lines].join('\n  '));
  }
}
