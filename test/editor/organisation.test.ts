import fs from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { lock } from 'proper-lockfile';
import { expect, test } from 'vitest';
import { read, write } from '../support/files.ts';
import { DEV, logged, startEditor } from './support/editor.ts';

test('a server that policy allows gets no modal, one that it denies cannot be allowed, and a broken policy blocks all', async () => {
  const editor = await startEditor({ trusted: true, policy: { version: 1 } });
  const server = editor.installed;
  const rule = (name) => [{ command: ['node', ...server(name).args] }];
  const helpUrl = 'https://example.invalid/help';
  fs.writeFileSync(
    editor.policyFile,
    JSON.stringify({ version: 1, allow: rule('good'), deny: rule('bad'), requireAutostartNever: true, helpUrl }),
  );
  const window = await editor.open(
    editor.folder({
      '.vscode/mcp.json': { servers: { good: server('good'), bad: server('bad'), other: server('other') } },
    }),
  );
  const text = await window.modal('Start MCP server');
  expect(text).toMatch(/Start MCP server "other"\?\s*\n/);
  expect(text).toContain(`Help: ${helpUrl}`);
  await window.answer('"other"?', 'Allow');
  await window.notification('"bad" cannot be allowed');
  await expect.poll(() => window.probe('userSetting', 'chat.mcp.autostart')).toBe('never');
  await expect.poll(window.afterStarting(() => editor.alive().toSorted())).toEqual(['good', 'other']);

  await window.showView();
  const row = window.view.locator('.monaco-list-row', { hasText: 'Not permitted by policy, blocked' });
  await row.hover();
  await row.getByRole('button', { name: 'Show Details' }).waitFor();
  expect(await row.getByRole('button', { name: 'Allow' }).count()).toBe(0);

  fs.writeFileSync(editor.policyFile, '{"version": 1, "allow": ');
  await expect.poll(window.status).toBe('Pretrust: 1 unreadable file, 3 blocked');
  await window.notification('policy is broken');
  await window.startEverything();
  expect(editor.alive()).toEqual([]);
  expect(editor.started()).not.toContain('bad');
});

/** The user's own server starts by itself too, which shows in each opening that VS Code has got that far. */
async function inStrictMode() {
  const editor = await startEditor({ trusted: true, settings: { 'task.allowAutomaticTasks': 'off' } });
  const server = editor.installed;
  const writeOwn = (more) =>
    write(path.dirname(editor.settingsFile), { 'mcp.json': { servers: { own: server('own', DEV), ...more } } });
  writeOwn();
  const original = editor.settingsText();
  const window = await editor.open(editor.folder({}));
  await expect.poll(editor.started).toEqual(['own']);
  await window.command('pretrust.turnOnStrictMode');
  await window.answer('strict mode?', 'Turn On');
  await expect.poll(editor.settingsText).toContain('chat.mcp.allowedServers');
  return { editor, server, writeOwn, original, window };
}

/** The lock below takes chance out of each opening, so a few of them show what many would. */
const OPENINGS = Number(process.env.OPENINGS ?? 3);

test(`in ${OPENINGS} openings neither a never-seen dev server starts in strict mode, nor an allowed one that was edited since`, {
  timeout: (OPENINGS + 4) * 60_000,
}, async () => {
  const { editor, server, window: first } = await inStrictMode();
  const declaring = (opening) => ({
    '.vscode/mcp.json': { servers: { edited: logged('edited', DEV), fresh: server(`fresh${opening}`, DEV) } },
  });
  const folder = editor.folder(declaring(0), 'project');
  const startsSince = (count) => () => editor.started().slice(count);
  const edited = { serverCommand: ['node', 'server.mjs', 'edited'] };
  editor.allow(folder, 'edited');
  await first.close();
  let window = await editor.open(folder);
  await expect.poll(editor.started).toContain('edited');

  for (let opening = 1; opening <= OPENINGS; opening++) {
    await window.close();
    await expect.poll(editor.denied).toContainEqual(edited);
    // With the settings locked the gate can write nothing, so only what was there at the closing is on trial.
    const release = await lock(editor.settingsFile, { retries: 20 });
    write(folder, { ...declaring(opening), 'server.mjs': `${read(folder, 'server.mjs')}// ${opening}\n` });
    expect(editor.setting('chat.mcp.allowedServers')).toContainEqual(edited);
    const starts = startsSince(editor.started().length);
    window = await editor.open(folder);
    await expect.poll(starts).toContain('own');
    await sleep(1000);
    await release();
    await expect.poll(window.status).toBe('Pretrust: 2 blocked, strict mode');
    expect(starts()).toEqual(['own']);
    editor.allow(folder, 'edited');
    await expect.poll(starts).toEqual(['own', 'edited']);
  }
  expect(editor.started().filter((name) => name.startsWith('fresh'))).toEqual([]);

  // The controls: the unedited server starts by itself, and so can the other once it is allowed.
  await window.close();
  await expect.poll(editor.denied).toContainEqual(edited);
  const starts = startsSince(editor.started().length);
  window = await editor.open(folder);
  await expect.poll(starts).toContain('edited');
  await window.answer('"fresh"?', 'Allow');
  await expect.poll(window.afterStarting(editor.started)).toContain(`fresh${OPENINGS}`);
  expect(await window.notifications()).not.toContain('may have run');
});

test('a server that the user adds in strict mode costs one click, and turning it off restores the settings', async () => {
  const { editor, server, writeOwn, original, window: first } = await inStrictMode();
  writeOwn({ later: server('later') });
  await first.notification('holding back your new MCP server "later"');
  // code-server does not notice an outside edit to the user's mcp.json until a window opens.
  await first.close();
  const window = await editor.open(editor.folder({}, 'next'));
  await window.startEverything();
  expect(editor.started()).not.toContain('later');
  await window.choose('holding back your new MCP server "later"', 'Allow');
  await expect.poll(window.afterStarting(editor.started)).toContain('later');

  await window.command('pretrust.turnOffStrictMode');
  await expect.poll(editor.settingsText).toBe(original);
});
