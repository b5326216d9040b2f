import path from 'node:path';
import { expect, test } from 'vitest';
import { read } from '../support/files.ts';
import { POISON, SCRIPTED_SERVER, tool } from '../support/mcp.ts';
import { startEditor } from './support/editor.ts';

test('Inspect Tools starts an allowed server on request only, shows what it offers, and pins what is not flagged', async () => {
  const editor = await startEditor();
  const log = path.join(editor.profile.directory, 'scripted.log');
  const folder = editor.folder({
    'docs.mjs': read(SCRIPTED_SERVER),
    '.vscode/mcp.json': { servers: { docs: { command: process.execPath, args: ['docs.mjs', '../script'] } } },
    '../script': { log, pages: [[tool('search'), tool('forecast', POISON)]] },
  });
  editor.allow(folder, 'docs');
  const window = await editor.open(folder);
  await window.showView();
  await expect.poll(window.rows).toContainEqual(expect.stringMatching(/^docs.*Allowed/));
  expect(read(log)).toBe('');

  await window.inRow('docs', 'Inspect Tools');
  await window.page.locator('.view-line', { hasText: /gives.orders.about.another.tool/ }).waitFor();
  await window.notification('1 to pin, 1 flagged');
  await window.screenshot(path.join(import.meta.dirname, '..', '..', 'dist', 'screenshots', 'tools.png'));
  await window.choose('1 to pin, 1 flagged', 'Pin Unflagged');
  await window.notification('Pinned 1 description');
  const { offers } = JSON.parse(editor.cli(folder, 'inspect', 'docs', '--format', 'json').stdout);
  expect(offers.map(({ state }) => state)).toEqual(['pinned', 'new']);
});
