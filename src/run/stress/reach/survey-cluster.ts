import type {Cluster} from '../../../kube/cluster.js';
import type {Discovery} from '../../../kube/discovery.js';
import type {Subject} from '../subject/subject.js';
import {AllowedReferences} from './allowed-references.js';
import {listUserObjects} from './list-user-objects.js';
import {withNamedInputs, type Surroundings} from './separate.js';

interface SurveyOptions {
  sameNamespace: boolean;
  /** The user's objects that copies may refer to, as `TYPE/NAME` or `TYPE`. */
  allowedReferences: string[];
}

interface SubjectsOnCluster {
  cluster: Cluster;
  discovery: Discovery;
  subjects: Subject[];
}

/** Lists the user's objects. The ConfigMaps and Secrets among them that a subject names become its inputs. */
export async function surveyCluster<Given extends SubjectsOnCluster>(
  {sameNamespace, allowedReferences}: SurveyOptions,
  given: Given,
  run: string,
): Promise<Given & {surroundings: Surroundings}> {
  const {cluster, discovery} = given;
  const allowed = new AllowedReferences(allowedReferences, discovery);
  const user = await listUserObjects(cluster, discovery.types, given.subjects, sameNamespace);
  const surroundings = {run, home: cluster.namespace, user, allowed};
  const sharesNamespace = ({target}: Subject): boolean => sameNamespace || !target.type.namespaced;
  const subjects = await Promise.all(
    given.subjects.map(async (each) =>
      sharesNamespace(each) ? withNamedInputs(each, surroundings, cluster, discovery) : each,
    ),
  );
  return {...given, subjects, surroundings};
}
