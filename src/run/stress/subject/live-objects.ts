import {isDeeperThan} from '../../../model/nesting.js';
import {nameOf} from '../../../model/object.js';
import {hasCode} from '../../../kube/api-error.js';
import {pathOf, type Cluster} from '../../../kube/cluster.js';
import {list} from '../../../kube/list.js';
import type {Target} from '../../../kube/target.js';
import {LIMITS} from '../../../model/limits.js';
import {UserError} from '../../../model/user-error.js';
import {asNew} from './as-new.js';
import type {Manifest} from './subject.js';

/** Reads the named object, or all of its type, from the cluster, as manifests that can be created again. */
export async function readLiveObjects({type, name}: Target, cluster: Cluster): Promise<Manifest[]> {
  const {namespace} = cluster;
  try {
    const objects =
      name === undefined
        ? (await list(cluster, type, {namespace})).objects
        : [await cluster.request('GET', pathOf(type, namespace, name))];
    const deep = objects.find((object) => isDeeperThan(LIMITS.nesting, object));
    if (deep) {
      throw new UserError(`${nameOf(deep)} is nested more than ${LIMITS.nesting} levels deep. Stress a simpler one.`);
    }
    return objects.map((object) => ({type, object: asNew(object)}));
  } catch (error) {
    if (!hasCode(error, 404)) throw error;
    const where = type.namespaced ? ` in namespace ${namespace}` : '';
    throw new UserError(
      `There is no ${type.kind} "${name}"${where}. Check the name and -n, or give its manifest with -f.`,
    );
  }
}
