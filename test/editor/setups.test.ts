// The block in the set-ups that differ from a local window in the default Profile.
import path from 'node:path';
import { expect, test } from 'vitest';
import { read, write } from '../support/files.ts';
import { BASE_SETTINGS, DEV, logged, startEditor } from './support/editor.ts';

const SETTINGS = `// Mine.\n${JSON.stringify({ ...BASE_SETTINGS, 'task.allowAutomaticTasks': 'off', 'workbench.settings.applyToAllProfiles': ['files.autoSave'] }, null, 2)}\n`;

/** Each gives an editor whose user has a server of their own, and a way to read the settings that hold the lists. */
const SETUPS = {
  async 'another Profile'() {
    const editor = await startEditor({ trusted: true, settings: SETTINGS, setup: { profileName: 'work' } });
    const profile = write(path.join(path.dirname(editor.settingsFile), 'profiles', 'work'), {
      'settings.json': BASE_SETTINGS,
      'mcp.json': { servers: { own: editor.installed('own') } },
    });
    return { editor, settingsText: editor.settingsText, profileText: () => read(profile, 'settings.json') };
  },

  async 'a remote window'() {
    const editor = await startEditor({ trusted: true, setup: { remote: {} } });
    const window = await editor.open(editor.folder({}, 'empty'));
    await window.probe('write', 'vscode-userdata:/User/settings.json', SETTINGS);
    // A browser can start no program, so the user's own server is one of the host's.
    write(path.dirname(editor.settingsFile), { 'mcp.json': { servers: { own: editor.installed('own') } } });
    await window.close();
    const settingsText = () => editor.last.probe('read', 'vscode-userdata:/User/settings.json');
    return { editor, settingsText, profileText: settingsText };
  },
};

test.each(Object.keys(SETUPS))(
  'in %s the blocks and strict mode hold, and removing them restores the settings',
  async (name) => {
    const { editor, settingsText, profileText } = await SETUPS[name]();
    const alive = () => editor.alive().toSorted();
    const servers = { allowed: logged('allowed'), refused: logged('refused') };
    const folder = editor.folder({ '.vscode/mcp.json': { servers } });
    let window = await editor.open(folder);
    await window.answer('"allowed"?', 'Allow');
    expect(await window.modal('"refused"?')).toContain('Blocked: in VS Code');
    await window.page.keyboard.press('Enter');
    await expect.poll(window.afterStarting(alive)).toEqual(['allowed', 'own']);

    // A refusal survives the edit, and its entry is in force before the next window loads.
    write(folder, {
      '.vscode/mcp.json': { servers: { allowed: logged('allowed', DEV), refused: logged('refused', DEV) } },
    });
    editor.allow(folder, 'allowed');
    await window.command('pretrust.turnOnStrictMode');
    await window.answer('strict mode?', 'Turn On');
    await expect.poll(window.status).toBe('Pretrust: 1 blocked, 1 allowed, strict mode');
    await window.close();
    const before = editor.started().length;
    window = await editor.open(folder);
    await expect.poll(() => editor.started().slice(before)).toContain('allowed');
    await expect.poll(window.status).toBe('Pretrust: 1 blocked, 1 allowed, strict mode');

    // Only the allow list can stop a server that an extension supplies, since Pretrust never sees it.
    await window.probe('supplyServer', editor.installed('supplied'));
    await expect.poll(window.afterStarting(() => editor.started().slice(before))).toContain('own');
    await window.startEverything();
    expect(new Set(editor.started())).toEqual(new Set(['allowed', 'own']));

    await window.command('pretrust.removeAllBlocks');
    await window.answer("Remove all of Pretrust's entries", 'Remove All Blocks');
    await expect.poll(settingsText).toBe(SETTINGS);
    await expect.poll(window.afterStarting(editor.started)).toEqual(expect.arrayContaining(['refused', 'supplied']));

    await window.command('pretrust.review');
    await window.press('"refused"?', 'Enter');
    await expect.poll(window.status).toBe('Pretrust: 1 blocked, 1 allowed, strict mode');
    // This window had nothing to ask, so it made the offer that the first one had left.
    await window.choose('Set chat.mcp.autostart', 'Set to Never');
    await expect.poll(() => window.probe('setting', 'chat.mcp.autostart')).toBe('never');
    expect(await profileText()).toContain('"chat.mcp.autostart": "never"');
  },
);

test('a remote window that opens no document unseen finds the settings through a tab, and closes it', async () => {
  const editor = await startEditor({ trusted: true, setup: { remote: { withoutDocumentEvent: true } } });
  const onHost = editor.settingsText();
  const window = await editor.open(editor.folder({ '.vscode/mcp.json': { servers: { docs: logged('docs') } } }));
  expect(await window.modal('"docs"?')).toContain('Blocked: in VS Code');
  expect(await window.probe('read', 'vscode-userdata:/User/settings.json')).toContain('"server.mjs","docs"');
  expect(await window.probe('tabs')).not.toContain('settings.json');
  expect(editor.settingsText()).toBe(onHost);

  // Strict mode lets in the servers of every Profile on the user's side.
  const own = { servers: { own: { url: 'https://example.invalid/own' } } };
  await window.probe('write', 'vscode-userdata:/User/profiles/work/mcp.json', JSON.stringify(own));
  await window.page.keyboard.press('Enter');
  await window.command('pretrust.turnOnStrictMode');
  await window.answer('strict mode?', 'Turn On');
  await expect
    .poll(() => window.probe('setting', 'chat.mcp.allowedServers'))
    .toEqual([{ serverUrl: own.servers.own.url }]);
});
