import type {Entry} from '../../model/entry.js';
import type {Notice} from '../../model/notice.js';
import type {Report} from '../../model/report.js';
import type {Censor} from './censor.js';

/** Whatever shows a run: a printer, report files or a caller's callbacks. */
interface Observer {
  /**
   * Takes the notices that an entry brought or, with no entry, that the passing of time did. Secrets are not yet hidden
   * in either: they must go through the censor's `toShow` at the moment when they are shown.
   */
  take(notices: Notice[], entry?: Entry): void;
  /** Called often, for output that waits. With Infinity, nothing is to wait any longer. */
  tick(now: number): void;
  /** Secrets are already hidden in the report. */
  finish(report: Report): void | Promise<void>;
}

/** Called once, as the run starts. */
export type Observe = (censor: Pick<Censor, 'toShow' | 'notePrinted'>) => Observer;
