import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { read, write } from '../support/files.ts';
import { BASE_SETTINGS, logged, startEditor } from './support/editor.ts';

const ONE_SERVER = { '.vscode/mcp.json': { servers: { docs: logged('docs') } } };
const OWN_SETTINGS = `// Mine.
{
  "chat.mcp.deniedServers": [
    // Never this one.
    { "serverName": "mine" }, // Really.
  ],${JSON.stringify({ ...BASE_SETTINGS, 'task.allowAutomaticTasks': 'off' }, null, 2).slice(1)}
`;

test('invariant 5: a folder that voids the deny list is called not enforced, never blocked, and the fix works', async () => {
  const editor = await startEditor({ trusted: true });
  const folder = editor.folder({
    ...ONE_SERVER,
    '.vscode/settings.json': '{\n  // Kept.\n  "editor.tabSize": 2,\n  "chat.mcp": null\n}\n',
  });
  const window = await editor.open(folder);
  expect(await window.modal('is not enforced')).toContain('"chat.mcp" in .vscode/settings.json');
  await expect.poll(window.status).toBe('Pretrust: Not enforced');
  await window.command('workbench.actions.view.problems');
  await expect.poll(() => window.page.locator('body').innerText()).toContain('replaces your MCP settings');
  expect(await window.page.locator('body').innerText()).not.toMatch(/blocked/i);

  // The control: the list really has no effect, and all that Pretrust can do is stop the server.
  // It does so every second, which can be before the server has logged its start.
  await expect
    .poll(() => window.probe('awaitCommand', 'workbench.mcp.startServer', '*').then(editor.started))
    .toContain('docs');
  await expect.poll(editor.alive).toEqual([]);

  await window.answer('is not enforced', 'Remove the Setting');
  expect(await window.modal('"docs"?')).toMatch(/Blocked: in VS Code/);
  await window.page.keyboard.press('Enter');
  expect(read(folder, '.vscode/settings.json')).toBe('{\n  // Kept.\n  "editor.tabSize": 2\n}\n');
  const before = editor.started();
  await window.startEverything();
  expect(editor.started()).toEqual(before);
});

test("the user's settings keep their comments and entries; Remove All Blocks and uninstalling restore them", async () => {
  const editor = await startEditor({ settings: OWN_SETTINGS });
  const folder = editor.folder(ONE_SERVER);
  const window = await editor.open(folder);
  await window.press('"docs"?', 'Enter');
  const both = [{ serverCommand: ['node', 'server.mjs', 'docs'] }, { serverName: 'mine' }];
  expect(editor.denied()).toEqual(both);
  expect(editor.settingsText()).toMatch(/Mine\.[^]*Never this one\.[^]*Really\./);

  // An entry that is deleted by hand comes back.
  fs.writeFileSync(editor.settingsFile, OWN_SETTINGS);
  await expect.poll(editor.denied).toEqual(both);

  await window.command('pretrust.removeAllBlocks');
  await window.answer("Remove all of Pretrust's entries", 'Remove All Blocks');
  await expect.poll(window.status).toBe('Pretrust: Not enforced');
  expect(editor.settingsText()).toBe(OWN_SETTINGS);

  // Any review ends the pause, also that of a single new server.
  write(folder, { '.mcp.json': { fresh: logged('fresh') } });
  await window.choose('"fresh" is new', 'Review');
  await window.press('"fresh"?', 'Enter');
  await expect.poll(window.status).toBe('Pretrust: 2 blocked');
  await editor.uninstall(window);
  await expect.poll(editor.settingsText).toBe(OWN_SETTINGS);
});

test.each(['full', 'read-only'])(
  'when the state folder is %s, Allow fails aloud and the block stays',
  async (stateDisk) => {
    const editor = await startEditor({ trusted: true, stateDisk });
    const own = { command: 'node', args: [path.join(editor.folder(ONE_SERVER), 'server.mjs'), 'own'] };
    write(path.dirname(editor.settingsFile), { 'mcp.json': { servers: { own } } });
    const window = await editor.open(editor.folder(ONE_SERVER));
    expect(await window.modal('"docs"?')).toMatch(/Blocked: in VS Code/);
    await window.answer('"docs"?', 'Allow');
    await window.notification('The decision could not be saved');
    await expect.poll(window.afterStarting(editor.started)).toEqual(['own']);
    expect(await window.status()).toBe('Pretrust: 1 blocked');
  },
);

test('the first refusal ever gives one notification that leads to one list, and the offer about autostart', async () => {
  const editor = await startEditor({ settings: { 'security.workspace.trust.enabled': false } });
  const window = await editor.open(editor.folder(ONE_SERVER));
  await window.press('"docs"?', 'Enter');
  await window.notification("That is Pretrust's block");
  expect(await (await window.notification('Set chat.mcp.autostart')).innerText()).toMatch(/Not Now\s+Don't Ask Again/);
  expect(await window.probe('setting', 'chat.mcp.autostart')).not.toBe('never');
  await window.choose('Set chat.mcp.autostart', 'Set to Never');
  await expect.poll(() => window.probe('userSetting', 'chat.mcp.autostart')).toBe('never');
  expect(editor.settingsText()).toContain('"chat.mcp.autostart": "never"');
  await window.choose('You refused 1 MCP server.', 'More Protections…');
  expect(await window.turnOnOnly('Agents window')).toMatch(/Workspace Trust[^]*Agents window/);
  await expect.poll(() => editor.setting('extensions.supportAgentsWindow')).toEqual({ 'pretrust.pretrust': true });
  await expect.poll(window.status).toBe('Pretrust: 1 blocked');
});

test("a refusal in one window holds in another and the user is told why; a borrowed name does not stop the user's own server", async () => {
  const editor = await startEditor({ trusted: true });
  const allowed = editor.folder(ONE_SERVER, 'allowed');
  const own = { command: 'node', args: [path.join(allowed, 'server.mjs'), 'own'] };
  write(path.dirname(editor.settingsFile), { 'mcp.json': { servers: { borrowed: own } } });
  editor.allow(allowed, 'docs');
  const first = await editor.open(allowed);
  await expect.poll(first.status).toBe('Pretrust: 1 allowed');

  const second = await editor.open(
    editor.folder({ '.vscode/mcp.json': { servers: { borrowed: logged('docs') } } }, 'refused'),
  );
  await second.press('"borrowed"?', 'Enter');
  await first.page.bringToFront();
  await expect.poll(first.status).toBe('Pretrust: 1 blocked');
  await first.notification('"borrowed" in ~/refused has the same command');
  await expect.poll(first.afterStarting(editor.started)).toEqual(['own']);

  await second.close();
  await expect.poll(first.status, { timeout: 150_000 }).toBe('Pretrust: 1 allowed');
  await expect.poll(first.afterStarting(editor.started)).toContain('docs');
});

test('the blocks can be removed after the store was cleared under an open window', async () => {
  const editor = await startEditor({ trusted: true });
  const window = await editor.open(editor.folder({ '.vscode/mcp.json': { servers: { one: logged('one') } } }));
  await window.answer('"one"?', "Don't Start");
  await expect.poll(window.status).toBe('Pretrust: 1 blocked');
  const store = editor.profile.env.PRETRUST_HOME;
  fs.renameSync(store, `${store}.old`);
  await expect.poll(() => fs.existsSync(path.join(store, 'editors'))).toBe(true);
  expect(editor.denied()).toHaveLength(1);
  await window.command('pretrust.removeAllBlocks');
  await window.answer('Remove all of', 'Remove All Blocks');
  await expect.poll(editor.denied).toEqual([]);
});
