/** The machine, and how to tell its user. */
export interface Machine {
  /** As Go spells it, such as `darwin-arm64`. */
  platform: string;
  env: NodeJS.ProcessEnv;
  progress: (text: string) => void;
  signal?: AbortSignal;
}

export interface Installation extends Machine {
  /** `1.34` or `1.34.3`. Once there is an API server, it is that one's. */
  version: string;
  /** The names of the binaries that no earlier source had. */
  missing: string[];
  /** An empty folder for downloads, removed afterwards. */
  workDir: string;
  /** A folder on the same file system. The binaries go in its `bin`, which exists. */
  target: string;
}

/** One source of binaries. It adds those of the missing ones that it has, and throws if it can't. */
export interface Installer {
  name: string;
  /** The binaries that it may have. */
  has(platform: string): string[];
  install(installation: Installation): Promise<void>;
  /** The versions of Kubernetes that it has an API server for. */
  versions?(machine: Machine): Promise<string[]>;
}

export const PLATFORM = `${process.platform}-${{x64: 'amd64', ppc64: 'ppc64le'}[process.arch as string] ?? process.arch}`;
