import {setMaxListeners} from 'node:events';
import type {ControllerEvent} from '../../model/entry.js';
import type {Controller} from '../../controller/controller.js';
import type {Operator} from '../../controller/stand-in.js';
import type {ReadinessCheck} from '../../controller/wait-until-up.js';
import type {Confinement} from '../../tap/confinement.js';
import type {Tap} from '../../tap/tap.js';
import {openAuditLog} from '../../sources/audit/audit-logs.js';
import {openEvents} from '../../sources/events/events.js';
import type {Warnings} from '../../sources/events/warnings.js';
import {openLogs} from '../../sources/logs/live-logs.js';
import {openMetrics} from '../../sources/metrics/metrics.js';
import type {OpenSource, SourceContext} from '../../sources/source.js';
import {delayAuditWrites} from '../../sources/delay-audit-writes.js';

const REFUSALS_SHOWN = 10;
/** An exit this soon after the tap has refused a request may be the result of that. */
const EXIT_AFTER_REFUSAL_MS = 5000;

/** The sources that the user asked for. */
export interface SourceOptions {
  auditLogs: string[];
  /** How far before the end of each to begin. */
  recentAuditBytes?: number;
  /** Files, `-` or workloads. */
  logs: string[];
  /** Where those workloads are, if not in the current namespace. */
  logsNamespace?: string;
  /** Empty if the controller runs elsewhere. */
  controllerCommand: string[];
  /** A shell command that runs an older version of it. */
  upgradeFrom?: string;
  /** Gets each line of its output. */
  onControllerLine?: (line: string) => void;
  /** Keeps it to the objects of the run. `lastAt` is when it was last refused something. */
  confinement?: Confinement & {lastAt: number};
}

/** Every source of 409s in a live run. Call `open`, `runController`, `finish` before the report, and always `close`. */
export class LiveSources {
  /** Set by `runController`, if there is a command to run. */
  tap?: Tap;
  controller?: Controller;

  readonly #stopped = new AbortController();
  readonly #context: SourceContext;
  readonly #ordered?: ReturnType<typeof delayAuditWrites>;
  readonly #open: OpenSource[] = [];
  /** What the controller was given, to be closed last in, first out once it has stopped. */
  readonly #closing: Array<() => unknown> = [];

  constructor(
    context: Omit<SourceContext, 'signal'>,
    private readonly options: SourceOptions,
  ) {
    setMaxListeners(0, this.#stopped.signal);
    this.#ordered = options.controllerCommand.length > 0 ? delayAuditWrites(context.onWrite) : undefined;
    this.#context = {...context, onWrite: this.#ordered?.onWrite ?? context.onWrite, signal: this.#stopped.signal};
  }

  /** `namespace` is where to look for Events; undefined for everywhere. `signal` cancels only the opening. */
  open(namespace: string | undefined, signal: AbortSignal, warnings?: Warnings): Promise<void> {
    return this.openGiven(signal, [
      () => openEvents(this.#context, namespace, warnings),
      () => openMetrics(this.#context),
    ]);
  }

  /** Opens only the sources that the user asked for, and these others. */
  async openGiven(signal: AbortSignal, others: Array<() => Promise<OpenSource | undefined>> = []): Promise<void> {
    const context = this.#context;
    const {auditLogs, logs, logsNamespace = context.cluster.namespace, controllerCommand} = this.options;
    if (controllerCommand.length > 0) context.history.append({type: 'source', name: 'tap', coverage: 'exact'});
    const openers = [
      ...auditLogs.map((path) => () => openAuditLog(context, path, this.options.recentAuditBytes)),
      ...logs.map((from) => () => openLogs(context, from, logsNamespace)),
      ...others,
    ];
    const cancel = (): void => this.#stopped.abort();
    signal.addEventListener('abort', cancel);
    try {
      for (const open of openers) {
        signal.throwIfAborted();
        const source = await open();
        if (source) this.#open.push(source);
      }
    } finally {
      signal.removeEventListener('abort', cancel);
    }
  }

  /** Resolves once the controller is up behind the tap. `onEvent` gets each event after the history has. */
  async runController(
    signal: AbortSignal,
    onEvent: (event: Omit<ControllerEvent, 'type'>) => void,
    operator?: Operator,
  ): Promise<void> {
    const {controllerCommand, upgradeFrom, confinement} = this.options;
    if (controllerCommand.length === 0) return;
    const {cluster, history, progress, onWrite} = this.#context;
    const [{startTap}, {startController}, {prepareStandIn}, {awaitWebhooks}, {awaitWatch}, {refusalIn}] =
      await Promise.all([
        import('../../tap/tap.js'),
        import('../../controller/controller.js'),
        import('../../controller/stand-in.js'),
        import('../../controller/webhook-wait.js'),
        import('../../controller/watch-wait.js'),
        import('../../controller/start-failures.js'),
      ]);
    const standIn = operator && (await prepareStandIn(cluster, operator, this.#closing));
    const onAbsent = (port: number): void => {
      const message = `The controller serves no webhook on port ${port}, so the manifests' webhooks were left out: objects were neither defaulted, validated nor converted by them.`;
      history.append({type: 'limit', message});
    };
    const refusals = new Set<string>();
    const tap = (this.tap = await startTap(cluster, {onWrite, identity: standIn?.identity, confinement}));
    // With no workload in the manifests, nothing says that the webhooks are this controller's.
    const webhooks =
      operator?.webhooks && awaitWebhooks(cluster, operator.webhooks, operator.pod ? undefined : onAbsent);
    // One version may poll where the other watches.
    const newReadiness = (): ReadinessCheck => {
      const watch = operator && awaitWatch(tap, operator.resources);
      return async (upMs) => (await webhooks?.(upMs)) ?? watch?.(upMs);
    };
    this.controller = await startController(controllerCommand, tap, {
      standIn,
      readiness: newReadiness(),
      oldVersion: upgradeFrom === undefined ? undefined : {line: upgradeFrom, readiness: newReadiness()},
      onLine: (line) => {
        this.options.onControllerLine?.(line);
        const refusal = standIn?.identity && refusalIn(line);
        if (!refusal || refusals.size === REFUSALS_SHOWN) return;
        // Each trial has a namespace of its own.
        const key = refusal.replace(/ in namespace \S+/, '');
        if (!refusals.has(key)) progress.note(refusal);
        refusals.add(key);
      },
      signal,
      progress: (text) => progress.update(text),
      onEvent(event) {
        const wasRefused = Date.now() - (confinement?.lastAt ?? -Infinity) < EXIT_AFTER_REFUSAL_MS;
        history.append({type: 'controller', ...event, ...(event.event === 'exited' && wasRefused && {wasRefused})});
        onEvent(event);
      },
    });
  }

  /** Records what is left to see. The controller runs on: cleaning up may need it, and its shutdown is not judged. */
  async finish(): Promise<void> {
    await Promise.all(this.#open.splice(0).map(async (source) => source.close()));
    this.#ordered?.flush();
    this.#stopped.abort();
  }

  async close(): Promise<void> {
    this.#stopped.abort();
    try {
      await this.controller?.stop();
    } finally {
      await Promise.all([this.tap?.close(), this.finish()]).finally(async () => {
        for (const close of this.#closing.splice(0).reverse()) await close();
      });
    }
  }
}
