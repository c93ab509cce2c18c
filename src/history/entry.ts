import type {KubeObject} from './object.js';
import type {Settings} from './settings.js';
import type {TrialEvent} from './trial.js';
import type {Coverage, SourceName, Write} from './write.js';

/** One of `count` runs that share out the trials of one. `index` is from 1. */
export interface Shard {
  index: number;
  count: number;
}

/** Opens every history. */
export interface RunStarted {
  type: 'run';
  command: 'watch' | 'stress' | 'check';
  /** What the user asked to look at, for messages: `deploy/web`. */
  subject: string;
  settings: Settings;
  /** Stress only: the command line that repeats the run, less `--scenario`. */
  replay?: string[];
  seed?: number;
  /** `plan` is a digest of the fields, values and scenarios, which the shards of one run share. */
  shard?: Shard & {plan: string};
}

/** A source of 409s came on or, with `unavailable`, could not be read. */
export interface SourceOpened {
  type: 'source';
  name: SourceName;
  coverage: Coverage;
  /** The file or workload read. */
  detail?: string;
  /** Why it cannot be read, and what would mend that. */
  unavailable?: string;
}

/** `target`: what the user named. `input`: what it reads (`--with`, other manifests). `child`: what a controller made. */
export type Role = 'target' | 'input' | 'child';

export interface ObjectSeen {
  type: 'object';
  /** `listed`: it was there before the run. `released`: it still exists, but is no longer followed. */
  event: 'listed' | 'added' | 'modified' | 'deleted' | 'released';
  /** `pods` or `deployments.apps`. */
  resource: string;
  role: Role;
  /** The objects judged together: in a watch, the UID of the target at their root; in stress, the trial's id. A watch's inputs have none, and bear on every tree. */
  tree?: string;
  /** With Secret values redacted. */
  object: KubeObject;
  /** In a watch: it was heard of late, and happened at any time after this. Its order among other kinds is unknown. */
  since?: number;
}

/** Changes to a resource between `since` and the entry's time may have gone unseen. */
export interface Gap {
  type: 'gap';
  resource: string;
  since: number;
  reason: string;
  /** The run ended before the watch came back, so the last state seen may be out of date. */
  open?: boolean;
  /** Where several stress runs are merged, what starts the ids of this run's trials. */
  scope?: string;
}

/** The watch on a resource was down between `since` and the entry's time, and lost nothing. */
export interface Resumed {
  type: 'resumed';
  resource: string;
  since: number;
  /** As for a gap. */
  scope?: string;
}

export interface WriteSeen extends Write {
  type: 'write';
  /** The tree that the write bears on, where that is known. */
  tree?: string;
  /** A filter kept it only because it may have beaten another. It is not judged itself. */
  background?: boolean;
}

/** How far the API server's own counters of 409s have risen since the last such entry. They name no object or client. */
export interface MetricsSeen {
  type: 'metrics';
  rises: Array<{resource: string; subresource?: string; verb: string; count: number}>;
}

export interface ControllerEvent {
  type: 'controller';
  /** `stopped`: by the tool. `exited`: by itself. */
  event: 'started' | 'stopped' | 'exited';
  /** For `exited`: `exit code 1` or `signal SIGSEGV`. */
  how?: string;
  /** For `exited`: its last lines of output. */
  output?: string[];
  /** As for a gap. */
  scope?: string;
}

/** Something that the run could not see or check. With `inconclusive`, it rules out a pass. */
export interface Limit {
  type: 'limit';
  message: string;
  inconclusive?: boolean;
  /** It may hide 409s, so no budget for them can be met. */
  undercounts?: boolean;
}

/** Closes a history. One that lacks it was cut off. */
export interface RunEnded {
  type: 'end';
  reason: 'finished' | 'interrupted';
}

export type Draft =
  | RunStarted
  | SourceOpened
  | ObjectSeen
  | Gap
  | Resumed
  | WriteSeen
  | MetricsSeen
  | ControllerEvent
  | Limit
  | TrialEvent
  | RunEnded;

export interface Stamp {
  /** The entry's place in the history, from 1. Findings cite it as evidence. */
  seq: number;
  /** Epoch milliseconds. */
  at: number;
}

export type Entry = Draft & Stamp;
export type EntryOf<Type extends Entry['type']> = Extract<Entry, {type: Type}>;
