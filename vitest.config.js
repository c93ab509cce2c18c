import {availableParallelism} from 'node:os';
import {defineConfig} from 'vitest/config';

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
          exclude: ['test/catalogue/**'],
          testTimeout: 180_000,
        },
      },
      {
        test: {
          ...shared,
          name: 'catalogue',
          include: ['test/catalogue/*.test.ts'],
          testTimeout: 900_000,
          maxConcurrency: 3,
        },
      },
    ],
  },
});
