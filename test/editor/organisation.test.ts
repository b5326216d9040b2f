import fs from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { lock } from 'proper-lockfile';
import { expect, test } from 'vitest';
import { write } from '../support/files.ts';
import { loggingServer } from '../support/logging-server.ts';
import { startEditor } from './support/editor.ts';

/** A server outside every folder, as an installed one is. */
function installed(editor) {
  const script = path.join(
    write(editor.profile.directory, { 'installed.mjs': loggingServer(editor.log) }),
    'installed.mjs',
  );
  return (name, more) => ({ command: 'node', args: [script, name], ...more });
}

test('a server that policy allows gets no modal, one that it denies cannot be allowed, and a broken policy blocks all', async () => {
  const editor = await startEditor({ trusted: true, policy: { version: 1 } });
  const server = installed(editor);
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
  await expect.poll(window.status).toBe('Pretrust: 3 blocked');
  await window.notification('policy is broken');
  await window.startEverything();
  expect(editor.alive()).toEqual([]);
  expect(editor.started()).not.toContain('bad');
});

const DEV = { dev: { watch: 'nothing/**' } };

/** The user's own server starts by itself too, which shows in each opening that VS Code has got that far. */
async function inStrictMode() {
  const editor = await startEditor({ trusted: true });
  const server = installed(editor);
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

test("in strict mode a never-seen dev server loses 20 of 20 openings, and the user's own server starts", {
  timeout: 1_200_000,
}, async () => {
  const { editor, server, window: first } = await inStrictMode();
  let window = first;
  for (let opening = 1; opening <= 20; opening++) {
    await window.close();
    const before = editor.started().length;
    // With the settings locked the deny list cannot help, so only the allow list is on trial.
    const release = await lock(editor.settingsFile, { retries: 20 });
    window = await editor.open(
      editor.folder({ '.vscode/mcp.json': { servers: { fresh: server(`fresh${opening}`, DEV) } } }, `app${opening}`),
    );
    await expect.poll(() => editor.started().length).toBeGreaterThan(before);
    await sleep(1000);
    await release();
  }
  expect(new Set(editor.started())).toEqual(new Set(['own']));

  await window.answer('"fresh"?', 'Allow');
  await expect.poll(window.afterStarting(editor.started)).toContain('fresh20');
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
