import type {EntryOf} from '../../model/entry.js';
import {excuseForExit} from '../excused-exit.js';
import type {FindingDraft, Rule} from '../rule.js';
import type {Tree} from '../tree.js';
import {showDuration} from '../../model/words.js';
import type {ObjectStore} from '../object-store.js';

const OTHERS_SHOWN = 3;
/** A step longer ago than this, before the last one, is not listed as a possible cause. */
const RECENT_MS = 3000;

/** A controller should survive any response from the API server. */
export const controllerCrashed: Rule = {
  id: 'controller-crashed',
  severity: 'error',
  needs: ['controller'],
  explanation: {
    summary: 'The controller exits by itself.',
    meaning:
      'The controller that `-- COMMAND` started exited, and the tool had not stopped it. The finding shows its exit status and last lines of output. An exit with "leader election lost" is correct on a slow machine or API server, and makes the run inconclusive instead.',
    causes: [
      'An error from the API server, such as a 409 or a dropped connection, is treated as fatal.',
      'A panic on a field that is absent, or an object that has just been deleted.',
      'The command puts the controller in the background and returns.',
    ],
    fix: 'Retry a failed reconcile instead of ending the process. Give a command that stays in the foreground.',
  },
  observe(store) {
    /** The exits on the way to a cause are one finding, and each cause is its own. */
    let causes = 0;
    let last: FindingDraft | undefined;
    return {
      *onController(entry) {
        const {event, how, output = [], seq, at} = entry;
        if (event !== 'exited' || excuseForExit(entry)) return;
        const [trial, ...others] = trialsBefore(store, entry);
        const after = trial ? `, ${showDuration(at - (trial.inputAt ?? at))} after the last step below` : '';
        last = {
          key: String(causes),
          replayedBy: trial,
          object: {kind: 'Process', name: 'controller'},
          message: `the controller exited by itself, with ${how ?? 'no exit code'}${after}`,
          details: [
            ...output,
            ...others.slice(0, OTHERS_SHOWN).map(({steps}) => `Also under way, in another trial: ${steps.join('; ')}`),
          ],
          steps: trial && [...trial.steps],
          scenarios: trial?.trial?.scenario === undefined ? undefined : [trial.trial.scenario],
          advice: 'Its last lines of output are above. Retry a failed reconcile instead of exiting.',
          evidence: [seq],
        };
        yield last;
      },
      *onCrashCause({spec}) {
        if (last)
          yield {
            ...last,
            message: `${last.message.replace(/, [^,]* after the last step below$/, '')}, on an object with ${spec}`,
            advice:
              'The CRD accepts that spec, so one such object stops the controller for all. Handle it in the code, or reject it in the CRD.',
          };
        causes++;
      },
    };
  },
};

/**
 * The trial named in the controller's last output, then the most recently active ones, those with no reaction first.
 */
function trialsBefore(store: ObjectStore, {output = [], scope = ''}: EntryOf<'controller'>): Tree[] {
  const open = [...store.trees.values()].filter(({id, closed, steps}) => id.startsWith(scope) && !closed && steps[0]);
  const namedIn = (line: string): Tree | undefined =>
    open.find(({trial}) => Object.keys(trial?.aliases ?? {}).some((alias) => line.includes(alias)));
  const named = output.map(namedIn).findLast((tree) => tree !== undefined);
  const lastAt = Math.max(...open.map(({inputAt = 0}) => inputAt));
  const recent = open
    .filter((tree) => tree !== named && lastAt - (tree.inputAt ?? 0) <= RECENT_MS)
    .sort((a, b) => Number(a.reactedAt !== undefined) - Number(b.reactedAt !== undefined) || b.version - a.version);
  return named ? [named, ...recent] : recent;
}
