import {setMaxListeners} from 'node:events';
import type {ControllerEvent} from '../history/entry.js';
import type {Controller} from '../tap/controller.js';
import type {Tap} from '../tap/tap.js';
import {openAuditLog} from './audit/audit-logs.js';
import {openEvents} from './events/events.js';
import {openLogs} from './logs/live-logs.js';
import {openMetrics} from './metrics/metrics.js';
import type {OpenSource, SourceContext} from './source.js';
import {tapFirst} from './tap-first.js';

/** The sources that the user asked for. */
export interface SourceOptions {
  auditLogs: string[];
  /** Files, `-` or workloads. */
  logs: string[];
  /** Where those workloads are, if not in the current namespace. */
  logsNamespace?: string;
  /** Empty if the controller runs elsewhere. */
  controllerCommand: string[];
}

/** Every source of 409s in a live run. Call `open`, `runController`, `finish` before the report, and always `close`. */
export class LiveSources {
  /** Set by `runController`, if there is a command to run. */
  tap?: Tap;
  controller?: Controller;

  readonly #stopped = new AbortController();
  readonly #context: SourceContext;
  readonly #ordered?: ReturnType<typeof tapFirst>;
  readonly #open: OpenSource[] = [];

  constructor(
    context: Omit<SourceContext, 'signal'>,
    private readonly options: SourceOptions,
  ) {
    setMaxListeners(0, this.#stopped.signal);
    this.#ordered = options.controllerCommand.length > 0 ? tapFirst(context.onWrite) : undefined;
    this.#context = {...context, onWrite: this.#ordered?.onWrite ?? context.onWrite, signal: this.#stopped.signal};
  }

  /** `namespace` is where to look for Events; undefined for everywhere. `signal` cancels only the opening. */
  async open(namespace: string | undefined, signal: AbortSignal): Promise<void> {
    const context = this.#context;
    const {auditLogs, logs, logsNamespace = context.cluster.namespace, controllerCommand} = this.options;
    if (controllerCommand.length > 0) context.history.append({type: 'source', name: 'tap', coverage: 'exact'});
    const openers = [
      ...auditLogs.map((path) => () => openAuditLog(context, path)),
      ...logs.map((from) => () => openLogs(context, from, logsNamespace)),
      () => openEvents(context, namespace),
      () => openMetrics(context),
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

  /** Resolves once the controller is up behind the tap. `onEvent` hears each event after the history has. */
  async runController(signal: AbortSignal, onEvent: (event: Omit<ControllerEvent, 'type'>) => void): Promise<void> {
    const {controllerCommand} = this.options;
    if (controllerCommand.length === 0) return;
    const {cluster, history, progress, onWrite} = this.#context;
    const [{startTap}, {startController}] = await Promise.all([
      import('../tap/tap.js'),
      import('../tap/controller.js'),
    ]);
    this.tap = await startTap(cluster, {onWrite});
    this.controller = await startController(controllerCommand, this.tap, {
      signal,
      progress: (text) => progress.update(text),
      onEvent(event) {
        history.append({type: 'controller', ...event});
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
      await Promise.all([this.tap?.close(), this.finish()]);
    }
  }
}
