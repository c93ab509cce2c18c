import {dirname} from 'node:path';
import type {Detector} from '../detector.js';
import {isForTests, type Project} from '../project.js';

/** Kubebuilder since version 4, its versions 2 and 3, and its version 1 and the Operator SDK before 1.0. */
const USUAL_FOLDERS = ['cmd', '.', 'cmd/manager'];

export const go: Detector = (project) => {
  const command = /controller-runtime|k8s\.io\/client-go/.test(project.read('go.mod')) && goCommand(project);
  return command ? {what: 'a controller in Go', command, takesArgs: true} : undefined;
};

export function goCommand(project: Project): string[] | undefined {
  const mains = project
    .find(/^(?:cmd\/(?:[^/]+\/)?)?[^/]+\.go$/, /^func main\(\)/m)
    .filter((file) => !isForTests(file) && !/^\/\/go:build ignore/m.test(project.read(file)));
  const main =
    USUAL_FOLDERS.flatMap((folder) => mains.filter((file) => dirname(file) === folder))[0] ??
    mains.find((file) => /operator|controller|manager/.test(file)) ??
    mains[0];
  if (main === undefined) return undefined;
  // With client-go alone, a program that has this flag seldom reads $KUBECONFIG.
  const flag = /flag\.String(?:Var)?\([^")]*"kubeconfig"/.test(project.read(main)) ? ['--kubeconfig={kubeconfig}'] : [];
  return ['go', 'run', dirname(main) === '.' ? '.' : `./${dirname(main)}`, ...flag];
}
