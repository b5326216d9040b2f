import { expect, test } from 'vitest';
import { PIPE_TO_SHELL, read, write } from '../support/files.ts';
import { loggingServer } from '../support/logging-server.ts';
import { logged, startEditor } from './support/editor.ts';

const CLAUDE = '.claude/settings.json';

test('with consent a block reaches Claude Code, the modal names it, and Reset and uninstalling take it out', async () => {
  const editor = await startEditor();
  const home = write(editor.profile.env.HOME, { [CLAUDE]: '{}', '.codex/.keep': '' });
  const folder = editor.folder({
    '.mcp.json': { mcpServers: { docs: logged('docs') } },
    '.codex/config.toml': '[mcp_servers.other]\ncommand = "a"',
  });
  const window = await editor.open(folder);
  await window.press('"other"?', 'Enter');
  expect(await window.modal('"docs"?')).toContain(
    'Blocked: in VS Code until you allow it. Claude Code is not covered.',
  );
  await window.page.keyboard.press('Enter');
  await window.choose('You refused 2 MCP servers.', 'More Protections…');
  expect([read(home, CLAUDE), read(home, '.codex/config.toml')]).toEqual(['{}', '']);

  expect(await window.turnOnOnly('in Claude Code too', 'Make Codex ignore')).toMatch(
    /^Keep .* Claude Code too(?![^]*Codex)/,
  );
  await expect.poll(() => read(home, '.codex/config.toml')).toContain('untrusted');
  await expect.poll(() => read(home, CLAUDE)).toContain('"server.mjs","docs"');
  await window.command('pretrust.review');
  expect(await window.modal('"other"?')).toContain('Blocked: in Codex (the whole project is untrusted)');
  await window.page.keyboard.press('Enter');
  expect(await window.modal('"docs"?')).toContain('Blocked: in VS Code and Claude Code until you allow it.');
  await window.page.keyboard.press('Enter');

  await window.command('pretrust.reset');
  await window.answer("Undo Pretrust's edits", 'Reset');
  await expect.poll(window.status).toBe('Pretrust: Not enforced');
  expect([read(home, CLAUDE), read(home, '.codex/config.toml'), editor.denied()]).toEqual(['{}', '', []]);

  editor.cli(folder, 'enforce', '--yes', '--client', 'claude');
  expect(read(home, CLAUDE)).not.toBe('{}');
  await editor.uninstall(window);
  await expect.poll(() => read(home, CLAUDE)).toBe('{}');
});

test('another clone takes one click; "Allow While I Edit It" lasts until it is revoked', async () => {
  const editor = await startEditor({ trusted: true });
  const files = {
    '.vscode/mcp.json': {
      servers: { docs: logged('docs'), pinned: { command: 'node', args: ['copy.mjs', 'pinned'] } },
    },
    'copy.mjs': loggingServer(editor.log),
  };
  for (const name of ['docs', 'pinned']) editor.allow(editor.folder(files, 'first'), name);
  const folder = editor.folder(files, 'clone');
  const window = await editor.open(folder);
  expect(await window.modal('2 MCP servers that you have allowed elsewhere')).toContain('~/first/.vscode/mcp.json');
  await window.answer('allowed elsewhere', 'Allow');
  await expect.poll(window.status).toBe('Pretrust: 2 allowed');

  const edit = (text) => write(folder, { 'server.mjs': `${read(folder, 'server.mjs')}// ${text}\n` });
  edit('one');
  expect(await (await window.notification('"docs" has changed (server.mjs)')).innerText()).toContain(
    'Allow While I Edit It',
  );
  await window.probe('awaitCommand', 'notifications.hideList');
  await window.showView();
  const row = window.view.locator('.monaco-list-row', { hasText: 'Changed, blocked' });
  await row.hover();
  await row.getByRole('button', { name: 'Allow While I Edit It' }).waitFor();
  await window.command('pretrust.review');
  await window.answer('"docs"?', 'Allow While I Edit It');
  await expect.poll(window.status).toBe('Pretrust: 1 allowed, 1 allowed while you edit');
  edit('two');
  await expect.poll(window.afterStarting(editor.alive)).toContain('docs');

  await window.command('pretrust.revoke');
  await window.picker.getByText('Allowed while you edit it').click();
  await expect.poll(window.status).toBe('Pretrust: 1 blocked, 1 allowed');
  await expect.poll(editor.alive).not.toContain('docs');
});

test("the first run offers an audit that settles trusted folders in one list; a server written to the user's config is announced", async () => {
  const editor = await startEditor();
  const folders = ['a', 'b'].map((name) =>
    editor.folder({ '.mcp.json': { mcpServers: { [name]: logged(name) } } }, name),
  );
  const config = {
    mcpServers: { mine: logged('mine') },
    projects: Object.fromEntries(folders.map((folder) => [folder, { hasTrustDialogAccepted: true }])),
  };
  const home = write(editor.profile.env.HOME, { '.claude.json': config });
  const window = await editor.open(editor.folder({}));
  await window.choose('1 more protection', 'More Protections…');
  await window.turnOnOnly('1 server or hook and your agent clients already trust 2 folders');
  await expect.poll(() => window.probe('text')).toMatch(/"mine"[^]*~\/a, trusted by Claude Code/);
  await window.picker.locator('.monaco-list-row', { hasText: '~/a/.mcp.json' }).getByRole('checkbox').click();
  await window.picker.getByRole('button', { name: 'OK' }).click();
  await window.notification('You allowed 1 server and refused 1.');
  expect(editor.denied()).toEqual([{ serverCommand: ['node', 'server.mjs', 'b'] }]);

  write(home, {
    '.claude.json': { ...config, mcpServers: { ...config.mcpServers, planted: { command: PIPE_TO_SHELL } } },
  });
  expect(await (await window.notification('"planted" is new')).innerText()).toContain(PIPE_TO_SHELL);
  expect(await window.notifications()).not.toContain('"mine"');
});
