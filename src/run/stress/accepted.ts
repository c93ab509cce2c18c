import {nameOf} from '../../model/object.js';
import {hasCode} from '../../kube/api-error.js';
import {UserError} from '../../model/user-error.js';
import {Copy} from './copies/copy.js';
import {CopyNaming} from './reach/copy-naming.js';
import type {Outline} from './outline.js';
import {ServerDryRun} from './copies/server-dry-run.js';
import {located} from './subject/origin.js';
import type {Subject} from './subject/subject.js';
import type {TestCluster} from './cluster/test-cluster.js';

/** The outlines whose samples the server would store. It stores nothing. */
export async function acceptedOutlines(
  outlines: Outline[],
  testCluster: TestCluster,
  run: string,
  note: (text: string) => void,
): Promise<Outline[]> {
  const {cluster} = testCluster;
  return unlessRefused(
    outlines,
    ({subject}) => subject,
    testCluster,
    note,
    async (outline) => {
      const {subject, base} = outline;
      // A lone sample is refused by its own trials, in the namespace that they use.
      if (siblingsOf(subject, testCluster).length === 1) return outline;
      const copy = new Copy(cluster, subject, new CopyNaming(run, 0, 'renamed', cluster.namespace, subject));
      await new ServerDryRun(base).creates(copy, []).catch((error: unknown) => {
        // Its CRD is not installed yet.
        if (!hasCode(error, 404)) throw error;
      });
      return outline;
    },
  );
}

/** Skips a sample for which `attempt` throws a UserError, unless that leaves none of its target's samples. */
export async function unlessRefused<Item, Result>(
  items: Item[],
  subjectOf: (item: Item) => Subject,
  testCluster: TestCluster,
  note: (text: string) => void,
  attempt: (item: Item) => Promise<Result>,
): Promise<Result[]> {
  const results: Result[] = [];
  const refused = new Map<Subject, UserError>();
  for (const item of items) {
    try {
      results.push(await attempt(item));
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
      refused.set(subjectOf(item), error);
    }
  }
  const left = items.map(subjectOf).filter((subject) => !refused.has(subject));
  for (const [subject, error] of refused) {
    const {object} = subject.target;
    if (!siblingsOf(subject, testCluster).some((each) => left.includes(each))) throw error;
    const why = error.message.replace(located(object, ''), '');
    note(located(object, `Skipped ${nameOf(object)}. ${why}`));
  }
  return results;
}

/** The subjects that come from the same target of the options, this one among them. */
function siblingsOf(subject: Subject, {subjects, targets}: TestCluster): Subject[] {
  return subjects.filter((_, index) => targets[index] === targets[subjects.indexOf(subject)]);
}
