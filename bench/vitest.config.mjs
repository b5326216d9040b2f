// The gate is measured through the editor tests' harness, which needs their runner.
import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['bench/gate.ts'],
    globalSetup: 'test/editor/support/setup.ts',
    testTimeout: 1_800_000,
    hookTimeout: 60_000,
    expect: { poll: { timeout: 45_000, interval: 200 } },
    disableConsoleIntercept: true,
  },
});
