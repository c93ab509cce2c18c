/** What a benchmark is given. */
export interface Rig {
  kubectl: string;
  /** A folder of its own, which is removed afterwards. */
  folder: string;
  /** An amount of work, less with --scale. The targets are for the whole. */
  scaled: (amount: number) => number;
  /** Has something ended when the benchmark ends, however it does. */
  defer(end: () => unknown): void;
}

export interface Figure {
  what: string;
  ours: string;
  peer?: string;
  /** A ratio to the peer, unless it has a unit. */
  value: number;
  unit?: string;
  atMost?: number;
  atLeast?: number;
}

export interface Benchmark {
  name: string;
  /** It throws if either side did not do the work. */
  run(rig: Rig): Promise<Figure[]>;
}

export const seconds = (value: number) => `${value.toFixed(1)} s`;
export const megabytes = (value: number) => `${Math.round(value)} MB`;
export const count = (value: number) => value.toLocaleString('en');

export function median(values: number[]) {
  const sorted = values.toSorted((a, b) => a - b);
  return (sorted[(sorted.length - 1) >> 1]! + sorted[sorted.length >> 1]!) / 2;
}
