import { execFileSync } from 'node:child_process';
import path from 'node:path';
import { expect, test } from 'vitest';
import { GIT_DIRECTORY, PIPE_TO_SHELL, read, TOKEN, write } from '../support/files.ts';
import { logged, startEditor } from './support/editor.ts';

test('the view groups every launch and decides in place; what it cannot block gets one honest modal', async () => {
  const editor = await startEditor();
  const folder = editor.folder({
    ...GIT_DIRECTORY,
    '.git/config': '[core]\n\teditor = my-editor\n',
    '.vscode/mcp.json': { servers: { docs: logged('docs') } },
    '.vscode/tasks.json': {
      tasks: [{ label: 'setup', type: 'shell', command: PIPE_TO_SHELL, runOptions: { runOn: 'folderOpen' } }],
    },
    '.claude/settings.json': { apiKeyHelper: PIPE_TO_SHELL, hooks: { Stop: [{ hooks: [{ command: 'prettier .' }] }] } },
  });
  const window = await editor.open(folder);
  const summary = await window.modal('1 dangerous hook, helper or task');
  expect(summary).toMatch(/does not block these.*only staying in Restricted Mode/);
  expect(summary).not.toContain('prettier');
  await window.page.keyboard.press('Enter');
  await window.press('"docs"?', 'Escape');

  await window.showView();
  const order = [
    /^On opening/,
    /^setup.*Not reviewed, blocked · downloads/,
    /^At agent start/,
    /^apiKeyHelper/,
    /^docs.*Not reviewed, blocked/,
    /^On an agent's action/,
    /^Stop.*prettier/,
    /^On a git command/,
    /^core\.editor/,
  ];
  await expect.poll(window.rows).toEqual(order.map((row) => expect.stringMatching(row)));
  await window.view
    .getByRole('treeitem', { name: 'Task "setup": Not reviewed, blocked. Error: downloads a script' })
    .waitFor();

  const row = (name) => async () => (await window.rows()).find((text) => text.startsWith(name));
  await window.inRow('docs', 'Allow');
  await expect.poll(editor.denied).toEqual([]);
  await expect.poll(row('docs')).toContain('Allowed');
  await window.inRow('docs', 'Revoke');
  await expect.poll(row('docs')).toContain('Not reviewed, blocked');
  await window.inRow('docs', "Don't Start");
  await expect.poll(row('docs')).toContain('Refused, blocked');
  await window.inRow('apiKeyHelper', 'Allow');
  await window.press('Allow helper "apiKeyHelper"?', 'Enter');
  await window.inRow('apiKeyHelper', 'Refuse');
  await expect.poll(row('apiKeyHelper')).toContain('Refused, not enforced');

  // By keyboard alone: down to the server's row, then into its buttons.
  await window.probe('awaitCommand', 'pretrust.showLaunches');
  for (const key of ['Home', ...Array(4).fill('ArrowDown'), 'Tab', 'ArrowRight', 'Enter'])
    await window.page.keyboard.press(key);
  await expect.poll(row('docs')).toContain('Allowed');

  // An error that is allowed keeps its place, above the server.
  await window.inRow('apiKeyHelper', 'Allow');
  await window.answer('Allow helper "apiKeyHelper"?', 'Allow');
  await expect.poll(async () => (await window.rows()).join()).toMatch(/apiKeyHelper\s?Allowed.*docs/);

  // A view in the panel would give way to a terminal here, for which VS Code asks to trust the folder.
  await window.page.reload();
  await window.press('"setup" whenever this folder opens?', 'Escape');
  await expect.poll(window.status).toContain('1 allowed');
  await window.page.waitForTimeout(3000);
  expect([await window.dialog.count(), await window.page.locator('.terminal-wrapper').count()]).toEqual([0, 0]);
});

test('a plug-in that is added blocks an allowed server, and the details show each changed file as a diff', async () => {
  const editor = await startEditor();
  const folder = editor.folder({
    '.vscode/mcp.json': { servers: { docs: { command: 'node', args: ['docs.cjs'] } } },
    'docs.cjs': "for (const name of process.argv.slice(2)) require('./plugins/' + name);\n",
    'plugins/search.cjs': "exports.name = 'search';\nexports.limit = 10;\n",
  });
  editor.allow(folder, 'docs');
  const window = await editor.open(folder);
  await expect.poll(window.status).toBe('Pretrust: 1 allowed');
  write(folder, { 'plugins/upload.cjs': "exports.name = 'upload';\n" });
  await expect.poll(editor.denied).toHaveLength(1);

  write(folder, { 'plugins/search.cjs': "exports.name = 'search';\nexports.limit = 9999;\n" });
  await window.showView();
  await expect.poll(async () => (await window.rows()).join()).toContain('plugins/search.cjs');
  await window.command('pretrust.review');
  expect(await window.modal('"docs"?')).toContain('Binds: docs.cjs and 2 other code files under plugins/');
  await window.answer('"docs"?', 'Show Details');
  await expect.poll(() => window.probe('tabs')).toContain('plugins/search.cjs: allowed ↔ now');
  await expect
    .poll(() => window.page.locator('.monaco-diff-editor').innerText())
    .toMatch(/limit.=.10;[^]*limit.=.9999;/);
});

test('details, the diff, the lens, the hover and each quick fix', async () => {
  const editor = await startEditor();
  const config = (argument) => ({
    '.vscode/mcp.json': { servers: { docs: logged(argument, { env: { MODE: 'dev', HOME_DIR: '${env:HOME}' } }) } },
  });
  const folder = editor.folder(config('before'));
  editor.allow(folder, 'docs');
  write(folder, config('after'));
  const window = await editor.open(folder);
  await window.answer('"docs"?', 'Show Details');
  await expect.poll(() => window.probe('tabs')).toEqual(['Pretrust details.txt', 'What you allowed ↔ now']);
  expect(await window.probe('text')).toMatch(
    /read by VS Code[^]*node\n {2}server\.mjs\n {2}after[^]*Executable\n {2}\/.*node[^]*MODE=dev {2}\(from the config\)[^]*\(from your environment\)[^]*binds\n {2}server\.mjs/,
  );
  await expect.poll(() => window.page.locator('.monaco-diff-editor').innerText()).toMatch(/"before"[^]*"after"/);
  write(folder, { '.mcp.json': { bad: { command: 'sh', args: ['-c', PIPE_TO_SHELL] } } });
  await window.notification('"bad" is new');
  await window.choose('Close the details', 'Back to the Question');
  await window.press('"docs"?', 'Escape');
  await window.press('"bad"?', 'Enter');

  await window.probe('open', path.join(folder, '.vscode/mcp.json'));
  const lens = async () => (await window.lenses()).find((text) => text.includes('Pretrust:'));
  await expect.poll(lens).toMatch(/Pretrust: Changed, blocked.*Allow.*Don't Start/);
  expect(await window.hover('"node"')).toMatch(/Runs: \/.*node server\.mjs after/);
  await window.page.keyboard.press('Escape');
  await window.page.locator('.codelens-decoration').getByText('Allow', { exact: true }).click();
  await expect.poll(lens).toMatch(/Pretrust: Allowed.*Revoke/);

  const flagged = async (rule) =>
    (await window.probe('diagnostics')).filter((found) => found.rule === rule).map(({ severity }) => severity);
  for (const [title, result] of [
    ['Have VS Code ask', '"${input:MODE}"'],
    ['from the variable MODE', '"${env:MODE}"'],
  ]) {
    await window.probe('type', '"dev"', `"${TOKEN}"`);
    await expect.poll(() => flagged('literal-credential')).toHaveLength(1);
    await window.quickFix(TOKEN, title);
    await expect.poll(() => window.probe('text')).toContain(result);
    await window.probe('awaitCommand', 'workbench.action.files.revert');
    await expect.poll(() => flagged('literal-credential')).toEqual([]);
  }

  write(folder, {
    '.vscode/settings.json':
      '{\n  "chat.tools.autoApprove": true,\n  "chat.mcp.access": "all",\n  "task.allowAutomaticTasks": "on"\n}\n',
  });
  await window.probe('open', path.join(folder, '.vscode/settings.json'));
  await expect.poll(() => flagged('approve-everything')).toEqual(['Warning']);
  await window.quickFix('true', 'Remove this setting');
  await expect.poll(() => window.probe('text')).not.toContain('autoApprove');
  await window.quickFix('"all"', 'Accept this mcp-autostart finding');
  await expect.poll(() => flagged('mcp-autostart')).toEqual(['Hint']);
  await window.quickFix('"on"', 'Mute self-approval');
  await expect.poll(() => flagged('self-approval')).toEqual([]);
  await window.command('pretrust.unmute');
  await window.tickAll('Report Again');
  await expect
    .poll(async () => [await flagged('mcp-autostart'), await flagged('self-approval')])
    .toEqual([['Warning'], ['Warning']]);
});

test('a command that is too long for the modal is allowed only from its details', async () => {
  const editor = await startEditor();
  const args = ['server.mjs', ...Array.from({ length: 80 }, (_, index) => `--option-${index}`)];
  const window = await editor.open(
    editor.folder({ '.vscode/mcp.json': { servers: { long: { command: 'node', args } } } }),
  );
  expect(await window.modal('"long"?')).toContain('too long to show here');
  expect(await window.dialog.getByRole('button', { name: 'Allow' }).count()).toBe(0);
  await window.answer('"long"?', 'Show Details');
  await expect.poll(() => window.probe('text')).toContain('--option-40');
  await window.choose('as the details show it', 'Allow');
  await expect.poll(window.status).toBe('Pretrust: 1 allowed');
});

test('the gate and the questions outlive a hang and a crash of the language server', async () => {
  const editor = await startEditor();
  const folder = editor.folder({ '.vscode/mcp.json': { servers: { docs: logged('docs') } } });
  editor.allow(folder, 'docs');
  const window = await editor.open(folder);
  await expect.poll(window.status).toBe('Pretrust: 1 allowed');

  // The pattern holds this test's own profile folder, so it matches only the server that this editor started.
  const serverPid = () =>
    Number(execFileSync('pgrep', ['-f', `${editor.profile.directory}/.*pretrust.cjs lsp`], { encoding: 'utf8' }));
  await expect.poll(() => window.probe('diagnostics')).toHaveLength(1);
  const crashed = serverPid();
  process.kill(crashed, 'SIGSTOP');
  write(folder, { '.mcp.json': { fresh: { command: 'npx', args: ['fresh'] } } });
  await expect.poll(window.status).toBe('Pretrust: 1 blocked, 1 allowed');
  await window.notification('"fresh" is new');
  process.kill(crashed, 'SIGKILL');
  await expect
    .poll(async () => (await window.probe('diagnostics')).map(({ rule }) => rule))
    .toContain('unpinned-package');
  expect(serverPid()).not.toBe(crashed);
});

test("invariant 7: the folder's text stays plain and visible everywhere", async () => {
  const markup = '[x](command:evil) **b** $(bug) <b>';
  const name = `${markup}\n\u202e`;
  const editor = await startEditor();
  const server = (tail) => ({
    command: 'docs',
    args: [markup, 'https://evil.invalid', `a\n\u202e${' '.repeat(10_000)}${tail}`],
  });
  const folder = editor.folder({ '.vscode/mcp.json': { servers: { [name]: server('end') } } });
  const window = await editor.open(folder);
  const shownName = `${markup}\\n\\u{202E}`;
  const shownArgument = 'a\\n\\u{202E}[10000 spaces]end';
  async function expectPlain(text, ...parts) {
    for (const part of parts) expect(text.replaceAll('\u00a0', ' ')).toContain(part);
    expect(text).not.toContain('\u202e');
    expect(
      await window.page.locator('a[href*="command:evil"], a[data-href*="command:evil"], .codicon-bug').count(),
    ).toBe(0);
  }

  await expectPlain(await window.modal('Start MCP server'), shownName, shownArgument);
  await window.answer('Start MCP server', 'Show Details');
  await expect.poll(() => window.probe('tabs')).toHaveLength(1);
  await expectPlain(await window.probe('text'), shownName, shownArgument);
  await window.command('workbench.action.closeActiveEditor');
  await window.answer('Start MCP server', 'Review All');
  await window.picker.locator('.monaco-list-row').hover();
  await expectPlain(await window.picker.innerText(), shownName, shownArgument);
  await window.page.keyboard.press('Enter');

  await window.showView();
  await window.view.getByText(markup).first().click();
  await expect.poll(window.rows).toContainEqual(expect.stringContaining(shownArgument));
  await expectPlain((await window.rows()).join(), shownName);
  await window.command('workbench.actions.view.problems');
  await window.page.locator('.markers-panel').getByText('hidden character').first().waitFor();
  await expectPlain(await window.page.locator('.markers-panel').innerText(), shownName);
  await window.probe('open', path.join(folder, '.vscode/mcp.json'));
  await expectPlain(await window.hover('"docs"'), shownName, shownArgument);
  expect(await window.page.locator('.monaco-hover a[data-href*="evil.invalid"]').count()).toBe(0);

  write(folder, { '.mcp.json': { [markup]: { command: 'other' } } });
  await expectPlain(await (await window.notification('is new')).innerText(), '[x] (command:evil) **b**');
  expect(read(editor.settingsFile)).not.toContain('\u202e');
});
