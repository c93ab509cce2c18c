import {conceal} from '../../../model/conceal.js';
import type {History} from '../../../model/history.js';
import {clip} from '../../../model/lines.js';
import {nameOf} from '../../../model/object.js';
import type {Settings} from '../../../model/settings.js';
import {UserError} from '../../../model/user-error.js';
import {showDuration} from '../../../model/words.js';
import type {OldVersionRun} from '../../../controller/controller.js';
import type {Judge} from '../../../judge/judge.js';
import {until, type Clock} from '../../../process/clock.js';
import {Skipped} from '../copies/skipped.js';
import type {ArmedFault, Mode} from '../faults/fault.js';
import type {ControllerHandle} from './controller-handle.js';
import type {Pace} from './pace.js';
import type {Restarts} from './restarts.js';
import type {Trial} from './trial.js';
import type {Uptime} from './uptime.js';
import {idleMsOf} from './wait-facts.js';

const POLL_MS = 50;
const LONGEST_QUOTE = 200;
const LINES_QUOTED = 2;
/** An old version that never stops writing a status or metadata has settled once the rest has stood for so long. */
const QUIET_PERIODS_IN_A_LOOP = 3;

/** The old version gave the trial nothing to upgrade. That says nothing about the new one. */
class OldVersionFailed extends Skipped {
  override readonly unmet = true;
  override readonly excused = true;
}

interface UpgradesDeps {
  handle?: Pick<ControllerHandle, 'stop' | 'startOldVersion'>;
  restarts: Pick<Restarts, 'start'>;
  uptime: Pick<Uptime, 'markDown'>;
  /** The references. */
  pool: {freeze(): Promise<void>};
  pace: Pick<Pace, 'quietMs'>;
  clock: Clock;
  history: Pick<History, 'append'>;
  judge: Pick<Judge, 'store'>;
  settings: Pick<Settings, 'timeoutMs' | 'recheckMs'>;
}

/** Swaps the old version in for one trial, and the new one back. Meanwhile the controller under test counts as stopped. */
export class Upgrades {
  #old?: OldVersionRun;
  #cannotStart = false;

  readonly #mode: Mode = {
    name: 'old version',
    begin: () => this.#startOld(),
    end: async () => {
      await this.deps.handle?.stop();
      await this.deps.restarts.start();
    },
  };

  constructor(private readonly deps: UpgradesDeps) {}

  arm(trial: Trial): ArmedFault {
    this.#requireStart();
    let isUpgraded = false;
    return {
      text: 'run the old version',
      mode: this.#mode,
      begin: (onEffect) => {
        this.#requireStart();
        return () => (isUpgraded ? onEffect() : this.#noteIfRefused(trial));
      },
      beforeEnd: async () => {
        if (trial.createdAt === Infinity) return;
        await this.#settle(trial);
        await trial.act('upgrade', 'once it has settled, stop the old version and start the new one', () => {});
        isUpgraded = true;
      },
    };
  }

  #requireStart(): void {
    if (this.#cannotStart) throw new OldVersionFailed('the old version did not start');
  }

  async #startOld(): Promise<void> {
    const {handle, uptime, history} = this.deps;
    await this.#removeOtherObjects();
    uptime.markDown();
    try {
      this.#old = await handle?.startOldVersion?.();
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
      this.#cannotStart = true;
      const [why = '', ...output] = error.message.split('\n');
      const message = `The old version did not start, so the upgrade was not tested. ${why} ${oneLine(output)}`.trim();
      history.append({type: 'limit', message, inconclusive: true});
    }
  }

  /** Fresh objects that an earlier trial asked for may still be settling, and the old version would rewrite them. */
  async #removeOtherObjects(): Promise<void> {
    const {pool, clock, judge, settings} = this.deps;
    const anyLeft = (): boolean =>
      [...judge.store.trees.values()].some(({trial, liveTarget}) => liveTarget && trial?.purpose === 'reference');
    for (const end = clock.now() + settings.timeoutMs; anyLeft() && clock.now() < end; await clock.sleep(POLL_MS))
      await pool.freeze();
  }

  /** Waits until the objects are healthy and quiet. They are not compared, since the references are the new version's. */
  async #settle(trial: Trial): Promise<void> {
    const {clock, pace, settings, history} = this.deps;
    const {tree} = trial;
    const withinMs = settings.recheckMs ?? settings.timeoutMs;
    const unfinished = (): ReturnType<Trial['assess']>['unfinished'] => trial.assess({state: 'healthy'}).unfinished;
    let content = {text: '', since: 0};
    const hasSettled = (): boolean => {
      const {isVisible, actedAt} = trial;
      const text = contentOf(trial);
      if (text !== content.text) content = {text, since: clock.now()};
      const idleSince = (changedAt: number): number => idleMsOf({isVisible, actedAt, changedAt}, 0, clock.now());
      const isQuiet =
        idleSince(tree.quietSince) >= pace.quietMs ||
        idleSince(content.since) >= QUIET_PERIODS_IN_A_LOOP * pace.quietMs;
      return isQuiet && (!tree.liveTarget || !unfinished());
    };
    const isSettled = await until(clock, () => this.#old?.exit !== undefined || hasSettled(), withinMs, POLL_MS);
    const exit = this.#old?.exit;
    if (isSettled && exit === undefined) return;

    const {member, status} = unfinished() ?? {};
    const state =
      member && status ? `${nameOf(member.object)}: ${clip(status.message, LONGEST_QUOTE)}` : 'it kept changing';
    const why =
      exit === undefined
        ? `the object had not settled under the old version after ${showDuration(withinMs)} (${state})`
        : `the old version ended with ${exit}`;
    const output = oneLine(this.#old?.output() ?? []);
    const message = `An upgrade was not tested, because ${why}. Give --upgrade-from a version that can run this sample.${output && ` Its last output: ${output}`}`;
    history.append({type: 'limit', message});
    throw new OldVersionFailed(why);
  }

  /** A webhook that the old version doesn't serve would otherwise be taken for one of a controller that is stopped. */
  #noteIfRefused({tree, createdAt}: Trial): void {
    if (tree.action !== 'create' || createdAt < Infinity) return;
    const message =
      'The sample could not be created under the old version, so the upgrade was not tested. That version must accept it, and serve the webhooks in the manifests.';
    this.deps.history.append({type: 'limit', message, inconclusive: true});
  }
}

/** The last lines of output, as a part of a sentence in the report. */
function oneLine(output: string[]): string {
  const lines = output.map((line) => conceal(line).trim()).filter(Boolean);
  return lines
    .slice(-LINES_QUOTED)
    .map((line) => clip(line, LONGEST_QUOTE))
    .join(' | ');
}

/** The trial's objects, without their status and metadata. */
function contentOf({tree}: Trial): string {
  return JSON.stringify([...tree.members].map(([uid, {object}]) => [uid, {...object, metadata: null, status: null}]));
}
