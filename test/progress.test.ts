import { afterEach, expect, test, vi } from 'vitest';
import { slowProgress } from '../packages/cli/src/terminal/terminal.ts';

afterEach(() => vi.restoreAllMocks());

test('progress shows once a second has passed, and goes when the work has', async () => {
  const now = vi.spyOn(performance, 'now').mockReturnValue(0);
  const written = vi.spyOn(process.stderr, 'write').mockReturnValue(true);
  process.stderr.isTTY = true;
  const report = slowProgress();
  report(() => 'early');
  now.mockReturnValue(1000);
  report(() => 'late');
  await new Promise((resolve) => setImmediate(resolve));
  process.stderr.isTTY = false;
  expect(written.mock.calls.flat()).toEqual(['\r\x1b[Klate', '\r\x1b[K']);
});
