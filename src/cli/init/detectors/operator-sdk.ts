import type {Detector} from '../detector.js';
import {goCommand} from './go.js';

/** What the Operator SDK has that Kubebuilder lacks: operators with no code, and the layout from before 1.0. */
export const operatorSdk: Detector = (project) => {
  const watches = project.read('watches.yaml');
  const runner = /^[\s-]*chart:/m.test(watches) ? 'helm' : /^[\s-]*(?:role|playbook):/m.test(watches) && 'ansible';
  if (runner) {
    const [name, downloaded] = [`${runner}-operator`, `./bin/${runner}-operator`];
    return {what: `an Operator SDK project for ${name}`, command: [project.has(downloaded) ? downloaded : name, 'run']};
  }
  if (!project.has('deploy/operator.yaml') || !project.has('cmd/manager')) return undefined;
  return {what: 'an Operator SDK project from before 1.0', command: goCommand(project)};
};
