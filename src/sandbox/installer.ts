export interface Installation {
  /** `1.34` or `1.34.3`. */
  version: string;
  /** An empty folder for downloads, removed afterwards. */
  workDir: string;
  /** An empty folder on the same file system. The binaries go in its `bin`, which exists. */
  target: string;
  env: NodeJS.ProcessEnv;
  progress: (text: string) => void;
  signal?: AbortSignal;
}

/** One way to get the binaries. It throws if it can't, and the next one is tried. */
export interface Installer {
  name: string;
  install(installation: Installation): Promise<void>;
}
