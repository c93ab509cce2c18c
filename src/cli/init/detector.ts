import type {Project} from './project.js';

/** What one kind of project tells about itself. Paths are relative to its root. */
export interface Detected {
  /** Completes "Found …". */
  what: string;
  /** Starts the operator. */
  command?: string[];
  /** Whether the arguments in a chart's Pod can follow the command, as they follow an image's entry point. */
  takesArgs?: boolean;
  /** A shell command to run once, before the first stress. */
  build?: string;
  kustomize?: string;
  helm?: string;
  /** Whether `kustomize` or `helm` gives the CRDs too. */
  hasCrds?: boolean;
  /** Where `build` writes the CRDs, if the project keeps none. */
  generatedCrds?: string;
  /** API groups that only the source names. */
  groups?: string[];
}

export type Detector = (project: Project) => Detected | undefined;
