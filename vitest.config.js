import {availableParallelism} from 'node:os';
import {defineConfig} from 'vitest/config';

/** Files whose runs take 20s or more, most of it in timeouts and quiet periods. */
const LONG = 'test/**/*.long.test.ts';

const shared = {
  globalSetup: 'test/support/global-setup.ts',
  hookTimeout: 180_000,
  // A worker may run a control plane of its own.
  maxWorkers: availableParallelism() > 2 ? 3 : 2,
};

export default defineConfig({
  test: {
    projects: [
      {
        test: {
          ...shared,
          name: 'main',
          include: ['test/**/*.test.ts'],
          exclude: ['test/catalogue/**', 'test/faults/**', 'test/interop/**', 'test/ship/**', LONG],
          testTimeout: 180_000,
        },
      },
      {test: {...shared, name: 'long', include: [LONG], testTimeout: 180_000}},
      {
        test: {
          ...shared,
          name: 'catalogue',
          include: ['test/catalogue/*.test.ts'],
          testTimeout: 900_000,
          maxConcurrency: 3,
        },
      },
      {
        test: {
          ...shared,
          name: 'faults',
          include: ['test/faults/*.test.ts'],
          testTimeout: 300_000,
          maxConcurrency: 3,
        },
      },
      {
        test: {
          ...shared,
          name: 'interop',
          include: ['test/interop/*.test.ts'],
          // A first compile or install takes minutes.
          hookTimeout: 900_000,
          testTimeout: 900_000,
          // One file at a time, since each runs three control planes.
          fileParallelism: false,
          maxConcurrency: 3,
        },
      },
      {
        test: {
          ...shared,
          name: 'ship',
          include: ['test/ship/*.test.ts'],
          hookTimeout: 600_000,
          testTimeout: 600_000,
        },
      },
    ],
  },
});
