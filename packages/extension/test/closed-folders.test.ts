// What holds a server that starts by itself, and that arrives while its folder has no window.
import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { read, write } from '../../../test/support/files.ts';
import { localSettings, reset } from '../../enforcement/src/index.ts';
import { computer, DOCS, declaring, ENTRY, script } from './support.ts';

const ALLOWED = 'chat.mcp.allowedServers';
const DEV = declaring({ docs: { ...script('docs'), dev: {} } });
const EMPTY = { 'README.md': '' };

test("while no window is open only the user's own servers may start, and the next window gives the settings back", async () => {
  const { open, folder, setting, settingsFile } = computer('// Mine.\n{}');
  write(path.dirname(settingsFile), {
    'mcp.json': { servers: { own: script('own'), byName: script('$' + '{userHome}/own') } },
  });
  const root = folder('app', EMPTY);
  const [first, second] = [await open(root), await open(folder('other', EMPTY))];
  await first.close();
  expect(setting(ALLOWED)).toBeUndefined();
  await second.close();
  expect(setting(ALLOWED)).toEqual([{ serverCommand: ['node', 'own.js'] }]);
  expect(setting('settingsSync.ignoredSettings')).toContain(ALLOWED);
  await open(root);
  expect(read(settingsFile)).toBe('// Mine.\n{}');
});

test('the list goes only once the folders of other windows that may be loading are blocked', async () => {
  const { open, folder, setting, denied, settingsFile } = computer();
  const root = folder('app', EMPTY);
  await (await open(root)).close();
  write(root, DEV);
  const local = localSettings(settingsFile);
  const held = [];
  const edit = (change) => local.edit(change).finally(() => held.push(setting(ALLOWED) ?? denied()));
  await open(folder('other', EMPTY), { settings: { ...local, edit } });
  expect(held.slice(0, 2)).toEqual([[], [ENTRY]]);
});

test('an open window blocks one that arrives in a closed folder', async () => {
  const { open, folder, denied } = computer();
  await open(folder('other', EMPTY));
  const root = folder('app', EMPTY);
  await (await open(root)).close();
  write(root, DEV);
  await expect.poll(denied).toEqual([ENTRY]);
});

test('so it does in a folder that is known only by its servers, and by name if the command is in use', async () => {
  const { open, folder, denied, decide, context } = computer();
  const closed = folder('closed', declaring({ old: script('old') }));
  await (await open(closed)).close();
  fs.rmSync(context.store.openedFolders.directory, { recursive: true });
  const root = folder('app', DOCS);
  await decide(root, 'docs', 'allowed');
  await open(root);
  write(closed, declaring({ twin: { ...script('docs'), dev: {} } }));
  await expect.poll(denied).toContainEqual({ serverName: 'twin' });
  expect(denied()).not.toContainEqual(ENTRY);
});

test('a window that closes in the middle of a round leaves the list, and no lease', async () => {
  const { open, folder, decide, setting, context } = computer();
  const root = folder('app', DOCS);
  await decide(root, 'docs', 'allowed');
  const { gate } = await open(root);
  gate.enforcer.findAllowed = () => gate.dispose();
  await gate.refresh();
  expect([setting(ALLOWED), context.store.leases.all()]).toEqual([[], []]);
});

test.each([
  ['the user has a list', { [ALLOWED]: [ENTRY] }],
  ['it is turned off', { 'pretrust.holdWhileClosed': false }],
])('no list is written or lifted when %s', async (_, settings) => {
  const { open, folder, settingsFile } = computer(JSON.stringify(settings));
  for (const name of ['one', 'two']) await (await open(folder(name, EMPTY))).close();
  expect(read(settingsFile)).toBe(JSON.stringify(settings));
});

test('reset removes a list that was left behind, and one that the user has edited stays', async () => {
  const { open, folder, context, top, setting, settingsFile } = computer();
  const root = folder('app', EMPTY);
  await (await open(root)).close();
  await reset({ ...context, host: { ...context.host, home: top } });
  expect(read(settingsFile)).toBe('{}');
  await (await open(root)).close();
  fs.writeFileSync(settingsFile, read(settingsFile).replace(/(allowedServers":\s*\[)/, `$1${JSON.stringify(ENTRY)}`));
  await open(root);
  expect([setting(ALLOWED), setting('pretrust.ownedStandby')]).toEqual([[ENTRY], undefined]);
});
