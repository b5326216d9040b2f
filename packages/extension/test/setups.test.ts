// Profiles, remote windows, Settings Sync and editors in which the deny list does not hold.
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { read, write } from '../../../test/support/files.ts';
import {
  letInOwnServer,
  localSettings,
  reset,
  turnOffStrictMode,
  turnOnStrictMode,
} from '../../enforcement/src/index.ts';
import { coverageRows } from '../src/review/wording.ts';
import { computer, DOCS, declaring, ENTRY, script } from './support.ts';

const [DENIED, ALLOWED] = ['chat.mcp.deniedServers', 'chat.mcp.allowedServers'];
const ALL_PROFILES = 'workbench.settings.applyToAllProfiles';
const NOT_SYNCED = 'settingsSync.ignoredSettings';

async function strictly({ context }, { gate }) {
  turnOnStrictMode(context.store, gate.window.settings);
  await gate.refresh();
}

describe('Profiles and Settings Sync', () => {
  test("both lists apply to all Profiles and stay on this machine, and strict mode has each Profile's own servers", async () => {
    const here = computer();
    write(path.dirname(here.settingsFile), { 'profiles/work/mcp.json': { servers: { own: script('own') } } });
    await strictly(here, await here.open(here.folder('app', DOCS)));
    expect(here.setting(ALLOWED)).toEqual([{ serverCommand: ['node', 'own.js'] }]);
    expect(here.setting(ALL_PROFILES).toSorted()).toEqual([ALLOWED, DENIED]);
    expect(here.setting(NOT_SYNCED)).toEqual(
      expect.arrayContaining([DENIED, ALLOWED, ALL_PROFILES, 'pretrust.ownedBlocks', 'pretrust.ownedAllows']),
    );
  });

  test("the user's own entry is made to hold in all Profiles, and still syncs", async () => {
    const original = JSON.stringify({ [DENIED]: [ENTRY] });
    const { open, folder, decide, setting, settingsFile } = computer(original);
    const root = folder('app', DOCS);
    const { gate } = await open(root);
    expect([setting(ALL_PROFILES), setting(NOT_SYNCED).includes(DENIED)]).toEqual([[DENIED], false]);
    await decide(root, 'docs', 'allowed');
    await gate.refresh();
    expect(read(settingsFile)).toBe(original);
  });
});

test("strict mode from version 0.1 lets in the other Profiles' servers once, but not one that it was holding back", async () => {
  const { open, folder, context, settingsFile, setting, top } = computer();
  const own = (name) => ({ servers: { [name]: script(name) } });
  write(path.dirname(settingsFile), { 'mcp.json': own('held'), 'profiles/work/mcp.json': own('work') });
  context.store.editors.put({
    version: 1,
    settingsFile,
    extensionsFolder: top,
    paused: false,
    strict: { own: [] },
  });
  await (await open(folder('app', DOCS))).close();
  write(path.dirname(settingsFile), { 'profiles/later/mcp.json': own('later') });
  await open(folder('app', DOCS));
  expect(setting(ALLOWED)).toEqual([{ serverCommand: ['node', 'work.js'] }]);
});

test('an approval lifts an entry that Settings Sync brought', async () => {
  const here = computer();
  const root = here.folder('app', DOCS);
  await (await computer(undefined, { top: here.top, state: 'other' }).open(root)).close();
  const { gate } = await here.open(root);
  await here.decide(root, 'docs', 'allowed');
  await gate.refresh();
  expect(here.denied()).toEqual([ENTRY]);
  gate.enforcer.foreign.liftSynced(gate.view.servers);
  await gate.refresh();
  expect(here.denied()).toEqual([]);
});

test('strict mode returns with the blocks after "Remove All Blocks", but not after a reset', async () => {
  const here = computer();
  const root = here.folder('app', DOCS);
  const first = await here.open(root);
  await strictly(here, first);
  await first.gate.enforcer.removeBlocks();
  await first.close();
  expect(read(here.settingsFile)).toBe('{}');
  const second = await here.open(root);
  expect([here.setting(ALLOWED), second.gate.view.isStrict]).toEqual([[], true]);
  await second.close();
  await reset({ ...here.context, host: { ...here.context.host, home: here.top } });
  await here.open(root);
  expect(here.setting(ALLOWED)).toBeUndefined();
});

describe('remote windows', () => {
  /** The hosts' windows share the user's settings, and see the same path. */
  function hosts(states = ['one', 'two']) {
    const { top } = computer();
    return states.map((state, index) => {
      const host = computer(undefined, { top, state });
      const settings = { ...localSettings(host.settingsFile), remote: `ssh-remote host${index}` };
      return { ...host, settings, open: (root) => host.open(root, { settings }) };
    });
  }

  test.each([
    ['their own stores', ['one', 'two']],
    ['one store in a shared home', ['shared', 'shared']],
  ])("two hosts with %s do not lift each other's blocks", async (_, states) => {
    const [one, two] = hosts(states);
    const root = one.folder('app', DOCS);
    await (await one.open(root)).close();
    write(root, declaring({}));
    await (await two.open(root)).close();
    expect(one.denied()).toEqual([ENTRY]);
    expect(one.setting('pretrust.ownedBlocks').entries[0].machine).toContain('ssh-remote host0');
    await one.open(one.folder('other', { 'README.md': '' }));
    expect(one.denied()).toEqual([ENTRY]);
    // The control: the host that wrote the entry does lift it.
    await one.open(root);
    expect(one.denied()).toEqual([]);
  });

  test("an approval lifts another host's block only when the user says so, and for as long as no window there needs it", async () => {
    const [one, two] = hosts();
    const root = one.folder('app', DOCS);
    await (await one.open(root)).close();
    const { gate } = await two.open(root);
    await two.decide(root, 'docs', 'allowed');
    gate.enforcer.foreign.liftSynced(gate.view.servers);
    await gate.refresh();
    const claims = gate.enforcer.foreign.claimsOn(gate.view.servers[0]);
    expect([two.denied(), claims]).toMatchObject([[ENTRY], [{ machine: expect.stringContaining('host0') }]]);

    gate.enforcer.foreign.lift(claims);
    await gate.refresh();
    await one.open(one.folder('other', { 'README.md': '' }));
    expect(two.denied()).toEqual([]);
    await one.open(root);
    expect(two.denied()).toEqual([ENTRY]);
  });

  test("one host's strict mode lets in what another has allowed, and ends for both", async () => {
    const [one, two] = hosts();
    const first = await one.open(one.folder('empty', { 'README.md': '' }));
    await strictly(one, first);
    await first.close();
    const root = two.folder('app', DOCS);
    await two.decide(root, 'docs', 'allowed');
    const { gate } = await two.open(root);
    expect(two.setting(ALLOWED)).toEqual([ENTRY]);
    letInOwnServer(two.context.store, two.settings, ENTRY);
    await turnOffStrictMode(one.context.store, one.settings);
    await gate.refresh();
    expect(read(two.settingsFile)).toBe('{}');
  });

  test('a reset on the host says that it cannot reach the settings, and an open window does it', async () => {
    const [host] = hosts();
    await host.open(host.folder('app', DOCS));
    const resetting = () => reset({ ...host.context, host: { ...host.context.host, home: host.top } });
    expect((await resetting()).failures).toEqual([expect.stringContaining('Only a remote window can edit')]);
    await expect.poll(() => read(host.settingsFile)).toBe('{}');
    await expect.poll(async () => (await resetting()).failures).toEqual([]);
  });
});

describe('invariant 5: where the deny list does not hold, the true cause is named and no other', () => {
  const CAUSES = { fork: /without consulting/, version: /came with 1\.130/, policy: /policy/, remote: /other side/ };

  test.each([
    ['fork', { appName: 'Cursor', version: '1.105.1' }],
    ['fork', { appName: 'Windsurf' }],
    ['fork', { appName: 'An Editor From Next Year' }],
    ['version', { version: '1.129.2' }],
    ['policy', { isSetByPolicy: () => true, setting: () => [] }],
    ['remote', { settings: { ...localSettings('unused'), remote: 'wsl host', isUnreachable: true } }],
  ])('%s: %j', async (cause, window) => {
    const { folder, open, question } = computer();
    const root = folder('app', DOCS);
    const { gate, status } = await open(root, window);
    const rows = coverageRows(question(root, 'docs'), gate.view, [], new Set()).join();
    expect(status('docs')).toBe('not enforced');
    expect(Object.keys(CAUSES).filter((name) => CAUSES[name].test(rows))).toEqual([cause]);
    expect(rows).not.toMatch(/blocked/i);
  });

  test.each(['Visual Studio Code - Insiders', 'VSCodium', 'code-server'])('%s is no fork', async (appName) => {
    const { folder, open } = computer();
    expect((await open(folder('app', DOCS), { appName })).status('docs')).toBe('blocked');
  });

  test('the settings of an editor from before the deny list are not touched', async () => {
    const { folder, open, settingsFile } = computer();
    await open(folder('app', DOCS), { version: '1.129.2' });
    expect(read(settingsFile)).toBe('{}');
  });
});
