// The gate is measured through the editor tests' harness, which needs their runner.
import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['bench/gate.ts', 'bench/decisions.ts'],
    fileParallelism: false,
    globalSetup: 'test/editor/support/setup.ts',
    testTimeout: 3_600_000,
    hookTimeout: 60_000,
    expect: { poll: { timeout: 45_000, interval: 200 } },
    disableConsoleIntercept: true,
  },
});
