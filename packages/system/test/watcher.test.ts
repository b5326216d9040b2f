import fs from 'node:fs';
import { expect, onTestFinished, test, vi } from 'vitest';
import { hostOf } from '../../core/test/support.ts';
import { Watcher } from '../src/index.ts';

test.each([
  ['a share is a change, and is not looked at', '\\\\example.invalid\\share\\mcp.json', 0, 1],
  ['a local file is looked at', 'D:\\mcp.json', 1, 0],
])('on Windows, a watched path that becomes a link to %s', (_, target, looks, changes) => {
  const file = 'C:\\app\\.mcp.json';
  const links = new Map();
  const host = hostOf({}, { platform: 'win32', root: 'C:\\app' });
  const onChange = vi.fn();
  const watcher = new Watcher(onChange, { ...host, readLink: (path) => links.get(path) });
  vi.useFakeTimers();
  onTestFinished(() => {
    watcher.dispose();
    vi.useRealTimers().restoreAllMocks();
  });
  watcher.watch([file], Date.now());

  links.set(file, target);
  const stat = vi.spyOn(fs, 'statSync');
  vi.runOnlyPendingTimers();
  expect([stat.mock.calls.length, onChange.mock.calls.length]).toEqual([looks, changes]);
});
