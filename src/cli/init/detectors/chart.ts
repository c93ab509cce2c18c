import {dirname, join} from 'node:path';
import type {Detector} from '../detector.js';
import {isForTests} from '../project.js';

/** The operator's chart binds a role, which a chart of its samples or of its application seldom does. */
export const chart: Detector = (project) => {
  const holds = (folder: string, kind: RegExp): boolean =>
    project
      .find(/\.ya?ml$/)
      .some(
        (file) =>
          ['templates/', 'crds/', 'charts/'].some((part) => file.startsWith(join(folder, part))) &&
          kind.test(project.read(file)),
      );
  const charts = project
    .find(/(?:^|\/)Chart\.yaml$/)
    // The Operator SDK keeps the charts that an operator installs in helm-charts.
    .filter((file) => !isForTests(file) && !(project.has('watches.yaml') && file.startsWith('helm-charts/')))
    .map((file) => dirname(file))
    .filter(
      (folder) => holds(folder, /^kind: .*RoleBinding/m) && holds(folder, /^kind: .*(?:Deployment|StatefulSet)/m),
    );
  const hasCrds = (folder: string): boolean => holds(folder, /^kind: "?CustomResourceDefinition/m);
  const helm = charts.find(hasCrds) ?? charts.find((folder) => /operator|controller/.test(folder)) ?? charts[0];
  return helm === undefined ? undefined : {what: 'a Helm chart', helm, hasCrds: hasCrds(helm)};
};
