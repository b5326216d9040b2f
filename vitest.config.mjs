import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    projects: [
      { test: { name: 'unit', include: ['packages/*/test/**/*.test.ts'], testTimeout: 60_000 } },
      {
        test: {
          name: 'programs',
          include: ['test/*.test.ts'],
          testTimeout: 120_000,
          hookTimeout: 900_000,
          expect: { poll: { timeout: 20_000 } },
          sequence: { groupOrder: 1 },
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
          // A real editor on a busy machine now and then drops a key press or a menu.
          retry: 1,
          // An editor takes a core or two to itself.
          fileParallelism: false,
          sequence: { groupOrder: 2 },
        },
      },
    ],
  },
});
