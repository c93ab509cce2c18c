import {setTimeout as sleep} from 'node:timers/promises';
import type {History} from '../../history/history.js';
import type {Settings} from '../../history/settings.js';
import type {Purpose, TrialEnded} from '../../history/trial.js';
import type {Judge} from '../../judge/judge.js';
import type {Tree} from '../../judge/tree.js';
import type {Cluster} from '../../kube/cluster.js';
import type {Subject} from '../subject/subject.js';
import type {Attribution} from './attribution.js';
import type {Cleanup} from './cleanup.js';
import {Copy} from './copy.js';
import type {Witness} from './witness.js';
import {Pace} from './pace.js';
import type {Rig} from './rig.js';
import {Site, type Layout} from './site.js';
import {Stage} from './stage.js';
import {Trial} from './trial.js';

export interface LabParts {
  run: string;
  cluster: Cluster;
  subject: Subject;
  history: History;
  judge: Judge;
  settings: Settings;
  attribution: Attribution;
  witness: Witness;
  cleanup: Cleanup;
  layout: Layout;
  /** The namespace of copies that have none of their own. */
  home: string;
  rig: Rig;
  /** Aborting it ends every trial. Its reason is what they throw. */
  halt: AbortController;
}

const POLL_MS = 50;
const FIRST_LIMIT = 4;

/** Ends the trials early, for a reason that is in the history. */
export class Halted extends Error {}

/** What all the trials of a run share. */
export class Lab {
  readonly pace: Pace;
  readonly stage: Stage;
  /** Copies would collide, so each trial must be gone before the next begins. */
  serial = false;
  /** When the controller last came back, or Infinity while it is away. Time before that is not held against it. */
  upSince = 0;

  constructor(readonly parts: LabParts) {
    this.pace = new Pace(parts.settings.quietMs);
    this.stage = new Stage(FIRST_LIMIT, (error) => parts.halt.abort(error));
  }

  get timeoutMs(): number {
    return this.parts.settings.timeoutMs;
  }

  /** Ends the run with no verdict, unless it has failed already. */
  giveUp(message: string): void {
    this.parts.history.append({type: 'limit', message, inconclusive: true});
    this.parts.halt.abort(new Halted());
  }

  newCopy(): Copy {
    const {run, cluster, subject, layout, home, attribution, witness} = this.parts;
    const site = new Site(run, attribution.copies.length, layout, home, subject);
    const copy = new Copy(cluster, subject, site, witness.ambient, witness.adopted);
    attribution.add(copy);
    return copy;
  }

  open(purpose: Purpose, scenario?: string): Trial {
    const {history, judge, halt} = this.parts;
    halt.signal.throwIfAborted();
    const copy = this.newCopy();
    history.append({type: 'trial', trial: copy.id, purpose, scenario, aliases: copy.site.aliases});
    return new Trial(this, copy, judge.world.trees.get(copy.id) as Tree);
  }

  async close(trial: Trial, outcome: Pick<TrialEnded, 'skipped' | 'abandoned'> = {}): Promise<void> {
    const {history, witness, cleanup} = this.parts;
    this.stage.leave(trial);
    if (witness.ended.has(trial.copy)) return;
    history.append({type: 'trial-end', trial: trial.copy.id, ...outcome});
    witness.ended.add(trial.copy);
    const removed = cleanup.remove(trial.copy, this.serial);
    if (this.serial) await removed;
  }

  /** Steps off a stage that is not calm, and waits until the others have too and the mode has ended. */
  async leaveMode(trial: Trial): Promise<void> {
    const {turn} = this.stage;
    this.stage.leave(trial);
    await this.until(() => this.stage.turn !== turn, Infinity);
  }

  snapshot({copy}: Trial): number {
    const id = this.parts.history.length + 1;
    this.parts.history.append({type: 'snapshot', trial: copy.id, id});
    return id;
  }

  async sleep(ms = POLL_MS): Promise<void> {
    const {signal} = this.parts.halt;
    await sleep(ms, undefined, {signal}).catch(() => signal.throwIfAborted());
  }

  /** Whether the condition came true in time. */
  async until(condition: () => boolean, withinMs: number, everyMs = POLL_MS): Promise<boolean> {
    for (const began = Date.now(); !condition(); await this.sleep(everyMs)) {
      if (Date.now() - began >= withinMs) return false;
    }
    return true;
  }
}
