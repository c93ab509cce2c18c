import type {Detector} from '../detector.js';
import {goCommand} from './go.js';

/** The Operator SDK has had the same layout since 1.0. */
export const kubebuilder: Detector = (project) => {
  const [index] = project.find(/^config\/default\/kustomization\.ya?ml$/);
  if (index === undefined) return undefined;
  const listsCrds = (file: string): boolean => /^[^#\n]*\bcrds?\b/m.test(project.read(file));
  return {
    what: 'a Kubebuilder layout',
    command: goCommand(project),
    kustomize: 'config/default',
    hasCrds: listsCrds(index),
  };
};
