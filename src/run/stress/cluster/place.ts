import type {History} from '../../../model/history.js';
import {ensureNamespace} from '../../../kube/core.js';
import type {Tap} from '../../../tap/tap.js';
import type {Layout} from '../reach/copy-naming.js';
import type {Subject} from '../subject/subject.js';
import type {TestCluster} from './test-cluster.js';

/** Where the copies go, now that it is known where the controller looks. Undefined if that is somewhere we may not use. */
export async function placeOf(
  {subject: {target}, layout}: {subject: Subject; layout: Layout},
  {cluster, sandbox}: Pick<TestCluster, 'cluster' | 'sandbox'>,
  tap: Tap | undefined,
  history: History,
): Promise<{layout: Layout; home: string} | undefined> {
  const home = layout === 'scratch' ? tap?.confinedTo(target.type.resource) : undefined;
  if (home === undefined) return {layout, home: cluster.namespace};
  const confined = `The controller looks for ${target.type.plural} only in namespace ${home}`;
  if (!sandbox) {
    // The user agreed to scratch namespaces.
    history.append({type: 'limit', message: `${confined}. Pass -n ${home} --same-namespace.`, inconclusive: true});
    return undefined;
  }
  await ensureNamespace(cluster, home);
  history.append({
    type: 'limit',
    message: `${confined}, so the trials shared it. Only what a copy owns, or what has its name, was compared.`,
  });
  return {layout: 'renamed', home};
}
