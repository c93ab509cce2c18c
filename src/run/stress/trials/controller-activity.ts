import {conceal} from '../../../model/conceal.js';
import {valueAt} from '../../../model/path.js';
import {isPending, type Status} from '../../../judge/status.js';
import {showList} from '../../../model/words.js';
import {clip} from '../../../model/lines.js';
import type {Clock} from '../../../process/clock.js';
import type {Route} from '../../../tap/route.js';
import type {Attribution} from '../copies/attribution.js';
import type {Copy} from '../copies/copy.js';
import {shapeOf, signIn} from './log-signs.js';

const IP_ADDRESS = /\b\d{1,3}(?:\.\d{1,3}){3}\b/g;
const ADDRESS_FIELDS = [
  ['status', 'podIP'],
  ['spec', 'clusterIP'],
];
const POD_CALLS = ['exec', 'attach', 'portforward', 'proxy'];
const KEPT_FOR_EACH_TRIAL = 50;
const COMMANDS_KEPT = 100;
const RETRYING_MS = 2000;
const LONGEST_COMMAND = 80;
const WORDS_SHOWN = 2;
const LONGEST_LINE = 240;

interface Exec {
  namespace: string;
  pod: string;
  command: string[];
  /** reconcile.yaml gave a reply for it. */
  replied: boolean;
}

/** A sign of what the controller was doing for one trial. */
interface Observation {
  kind: 'dial' | 'exec' | 'log' | 'error';
  quote: string;
  shape: string;
  at: number;
}

/** What the controller's output and its execs show about each trial, beyond the objects. */
export class ControllerActivity {
  readonly #byCopy = new WeakMap<Copy, Observation[]>();
  /** Fresh objects became healthy in spite of these, so they explain no failure. */
  readonly #harmless = new Set<string>();
  /** References whose status does not say whether they are healthy. */
  readonly #unproven: Copy[] = [];
  /** The commands that were run in Pods, one for each `shapeOf`. */
  readonly #replied = new Map<string, string>();
  readonly #unreplied = new Map<string, string>();

  #lastLine = '';

  constructor(
    private readonly attribution: Attribution,
    private readonly clock: Clock,
    /** The controller has run a command in one of the trial's Pods, or has tried to connect to one. */
    private readonly onPodCall: (copy: Copy) => void = () => {},
  ) {}

  /** The last line that the controller has printed. */
  get lastLine(): string {
    return clip(conceal(this.#lastLine), LONGEST_LINE);
  }

  takeLine(text: string): void {
    if (text.trim() !== '') this.#lastLine = text.trim();
    const sign = signIn(text);
    if (!sign) return;
    // A Secret may hold the very address that names the trial, so only the quote comes from the concealed line.
    const copy = this.attribution.ofLine(text) ?? (sign.kind === 'dial' ? this.#dialled(text) : undefined);
    if (!copy) return;
    if (sign.kind === 'dial') this.onPodCall(copy);
    const line = conceal(text);
    const quote = signIn(line)?.quote ?? clip(line, LONGEST_LINE);
    this.#keep(copy, {kind: sign.kind, quote, shape: shapeOf(text)});
  }

  takeExec({namespace, pod, command, replied}: Exec): void {
    const text = conceal(startOf(command));
    const known = replied ? this.#replied : this.#unreplied;
    if (known.size < COMMANDS_KEPT && !known.has(shapeOf(text)))
      known.set(shapeOf(text), `"${clip(text, LONGEST_COMMAND)}"`);
    const copy = this.attribution.ofWrite({resource: 'pods', namespace, name: pod});
    if (copy) this.onPodCall(copy);
    if (replied) return;
    this.#keep(copy, {kind: 'exec', quote: `"${text}" in Pod ${pod}`, shape: shapeOf(text)});
  }

  /** A port-forward, a proxied request or a read of a Pod's log, none of which the sandbox has an answer for. */
  takeConnection({resource, namespace, name, subresource}: Route): void {
    if (subresource !== 'portforward' && subresource !== 'proxy' && subresource !== 'log') return;
    const kind = subresource === 'log' ? 'log' : 'dial';
    const quote = kind === 'log' ? `Pod ${name}` : `${subresource} to ${resource}/${name}`;
    this.#keep(this.attribution.ofWrite({resource, namespace, name}), {kind, quote, shape: subresource});
  }

  /** Any request through the tap, on any cluster. */
  takeRequest(route: Route): void {
    const copy = POD_CALLS.includes(route.subresource ?? '') ? this.attribution.ofWrite(route) : undefined;
    if (copy) this.onPodCall(copy);
  }

  /** What the report must say of the execs, since no command was really run. */
  execNotes(): string[] {
    const [unreplied, replied] = [this.#unreplied, this.#replied].map((commands) => showList(commands.values()));
    return [
      ...(unreplied
        ? [
            `The sandbox runs no containers, so these Pod execs succeeded with no output: ${unreplied}. To give one a reply, use exec in reconcile.yaml.`,
          ]
        : []),
      ...(replied ? [`These Pod execs got their replies from reconcile.yaml: ${replied}.`] : []),
    ];
  }

  /** Call for each fresh object that becomes a reference. */
  noteReference(copy: Copy, saysHealthy: boolean): void {
    if (saysHealthy) for (const {shape} of this.#byCopy.get(copy) ?? []) this.#harmless.add(shape);
    else this.#unproven.push(copy);
  }

  /** What shows that the controller has been waiting for its application, if anything does. */
  applicationWait(copy: Copy, since: number, status?: Status): string | undefined {
    if (status && signIn(status.message)?.kind === 'dial') return `its status says: ${status.message}`;
    const observed = this.#since(copy, since);
    // If it is stuck on fresh objects, it may never get as far as dialling for this one.
    const onFresh = this.#unproven
      .filter(({subject}) => subject === copy.subject)
      .flatMap((each) => this.#since(each, 0));
    const dial = [...onFresh, ...observed].findLast(({kind}) => kind === 'dial');
    // A controller that says that all is well, and has not gone on trying, did not need the connection.
    const triedForMs = (dial?.at ?? 0) - (observed.find(({kind}) => kind === 'dial')?.at ?? Infinity);
    if (dial && (status?.state !== 'current' || triedForMs >= RETRYING_MS))
      return `it could not connect: ${dial.quote}`;
    const log = observed.find(({kind}) => kind === 'log');
    if (log && status && isPending(status)) return `it read the log of ${log.quote}, which is empty here`;
    // A command that is run once, or again from a stale cache, has done its job. A controller that keeps running one is waiting for an answer.
    const exec = observed.find(
      (each) =>
        each.kind === 'exec' && observed.some(({quote, at}) => quote === each.quote && at - each.at >= RETRYING_MS),
    );
    return exec && `it keeps running ${exec.quote}, which gives no output here`;
  }

  /** An error that the controller has logged more than once. */
  repeatedError(copy: Copy, since: number): string | undefined {
    const errors = this.#since(copy, since).filter(({kind}) => kind === 'error');
    return errors.length > 1 ? errors.at(-1)?.quote : undefined;
  }

  #since(copy: Copy, since: number): Observation[] {
    return (this.#byCopy.get(copy) ?? []).filter(({at, shape}) => at >= since && !this.#harmless.has(shape));
  }

  #keep(copy: Copy | undefined, observation: Omit<Observation, 'at'>): void {
    if (!copy) return;
    const kept = (this.#byCopy.get(copy) ?? []).slice(1 - KEPT_FOR_EACH_TRIAL);
    this.#byCopy.set(copy, [...kept, {...observation, at: this.clock.now()}]);
  }

  /** The trial with a Pod or Service at an address in the line. */
  #dialled(line: string): Copy | undefined {
    const addresses: unknown[] = line.match(IP_ADDRESS) ?? [];
    return this.attribution.copies.find(({live}) =>
      [...live.values()].some(({object}) => ADDRESS_FIELDS.some((path) => addresses.includes(valueAt(object, path)))),
    );
  }
}

/** The program and its subcommand, inside a shell's `-c` too. The arguments may hold a password. */
function startOf(command: string[]): string {
  const isShell = /sh$/.test(command[0] ?? '') && command[1] === '-c';
  const words = (isShell ? command.slice(2) : command).join(' ').trim().split(/\s+/);
  const program = words.slice(
    Math.max(
      0,
      words.findIndex((word) => !word.includes('=')),
    ),
  );
  const shown = program
    .slice(0, WORDS_SHOWN)
    .filter((word, index) => (index === 0 ? !word.includes('=') : /^[a-z][a-z_-]*$/.test(word)));
  return shown.join(' ') + (shown.length < words.length ? ' …' : '');
}
