import { availableParallelism } from 'node:os';
import { defineConfig } from 'vitest/config';

/** Starting a process takes far longer on a busy machine. */
const processes = { testTimeout: 120_000, expect: { poll: { timeout: 20_000 } } };
/** The unit tests and those of the CLI run together. Many of the latter wait for a timeout, which leaves a core free. */
const maxWorkers = availableParallelism() + 2;

export default defineConfig({
  test: {
    projects: [
      {
        test: {
          name: 'unit',
          include: ['packages/*/test/**/*.test.ts'],
          expect: { poll: { timeout: 20_000 } },
          testTimeout: 60_000,
          // Loading the core anew for each file would take a quarter of the time.
          isolate: false,
          maxWorkers,
        },
      },
      {
        test: {
          ...processes,
          name: 'cli',
          include: ['test/*.test.ts'],
          maxWorkers,
        },
      },
      {
        test: {
          ...processes,
          name: 'e2e',
          include: ['test/e2e/*.test.ts'],
          // Hooks and tests install programs, and take turns to do so.
          testTimeout: 900_000,
          hookTimeout: 900_000,
          // Most of them spend half of their time waiting for a client.
          maxWorkers: availableParallelism(),
          sequence: { groupOrder: 2 },
        },
      },
      {
        test: {
          name: 'editor',
          include: ['test/editor/*.test.ts'],
          globalSetup: 'test/editor/support/setup.ts',
          testTimeout: 300_000,
          hookTimeout: 60_000,
          expect: { poll: { timeout: 45_000, interval: 200 } },
          // An editor takes a core or two to itself.
          fileParallelism: false,
          sequence: { groupOrder: 3 },
        },
      },
    ],
  },
});
