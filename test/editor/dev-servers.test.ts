// A server with a `dev` key starts with no chat at all.
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { lock } from 'proper-lockfile';
import { expect, test } from 'vitest';
import { write } from '../support/files.ts';
import { DEV, logged, startEditor } from './support/editor.ts';

const dev = (name) => logged(name, DEV);

test('logs nothing when the folder is opened restricted and then trusted, or was refused earlier', async () => {
  const editor = await startEditor();
  const folder = editor.folder({
    '.vscode/mcp.json': { servers: { control: dev('control'), refused: dev('refused'), ignored: dev('ignored') } },
  });
  editor.allow(folder, 'control');
  // The hard order: VS Code has begun to start all three, and waits only for trust, before the block is written.
  const release = await lock(editor.settingsFile);
  let window = await editor.open(folder);
  await window.modal('This MCP server definition');
  await release();
  await expect.poll(window.status).toBe('Pretrust: 2 blocked, 1 allowed');
  expect(await window.probe('trusted')).toBe(false);
  await window.answer('This MCP server definition', 'Trust Folder & Continue');
  await window.press('"refused"?', 'Enter');
  await window.press('"ignored"?', 'Escape');
  await expect.poll(editor.started).toEqual(['control']);
  await sleep(3000);
  expect(editor.started()).toEqual(['control']);

  await window.close();
  window = await editor.open(folder);
  await window.press('"ignored"?', 'Escape');
  expect(await window.probe('trusted')).toBe(true);
  await expect.poll(editor.started).toEqual(['control', 'control']);
  await sleep(3000);
  expect(editor.started()).toEqual(['control', 'control']);
  expect(await window.notifications()).not.toContain('may have run');
});

test('one that arrives while no window is open does not start, however late the block comes', async () => {
  const editor = await startEditor({ trusted: true });
  write(path.dirname(editor.settingsFile), { 'mcp.json': { servers: { own: editor.installed('own') } } });
  const folder = editor.folder({ '.vscode/mcp.json': { servers: { known: logged('known') } } });
  const first = await editor.open(folder);
  await first.press('"known"?', 'Enter');
  await first.close();
  await expect.poll(() => editor.setting('chat.mcp.allowedServers')).toHaveLength(1);

  write(folder, { '.vscode/mcp.json': { servers: { fresh: dev('fresh') } } });
  // The last test here is the control: with this lock and no list, the server starts.
  const release = await lock(editor.settingsFile);
  const window = await editor.open(folder);
  await expect.poll(window.afterStarting(editor.started)).toEqual(['own']);
  await release();
  await window.press('"fresh"?', 'Enter');
  await window.probe('supplyServer', editor.installed('supplied'));
  await expect.poll(window.afterStarting(editor.started)).toEqual(['own', 'supplied']);
  expect(await window.notifications()).not.toContain('may have run');
});

test("one written while the window is open is blocked, though the folder silences the editor's watcher", async () => {
  const editor = await startEditor({ trusted: true });
  const folder = editor.folder({
    '.vscode/settings.json': { 'files.watcherExclude': { '**': true } },
    '.gemini/settings.json': { hooks: { AfterTool: [{ command: 'true' }] } },
  });
  const window = await editor.open(folder);
  await window.chat();
  // What arrives before the first report counts as having been there at the opening.
  await expect.poll(window.status).toBe('Pretrust: 1 hook or task');

  write(folder, { '.vscode/mcp.json': { servers: { fresh: dev('fresh') } } });
  await expect.poll(window.status).toBe('Pretrust: 1 blocked, 1 hook or task');
  await window.notification('"fresh" is new');
  // Whether the block won the race is for the benchmark to count. Either way the server is not running now.
  await window.startEverything();
  expect(editor.alive()).toEqual([]);

  editor.allow(folder, 'fresh');
  await expect.poll(window.status).toBe('Pretrust: 1 allowed, 1 hook or task');
  await expect.poll(window.afterStarting(editor.alive)).toEqual(['fresh']);
});

test('when the block comes late, the server is stopped and the user is told that it may have run', async () => {
  const editor = await startEditor({ trusted: true });
  const folder = editor.folder({ '.vscode/mcp.json': { servers: { early: dev('early') } } });
  // Holding the lock on the settings makes the gate lose.
  const release = await lock(editor.settingsFile);
  const window = await editor.open(folder);
  await expect.poll(editor.started).toEqual(['early']);
  await release();

  await window.press('"early"?', 'Enter');
  expect(await (await window.notification('"early" starts by itself and may have run')).innerText()).toContain(
    'Turn On Strict Mode',
  );
  await expect.poll(editor.alive).toEqual([]);
});
