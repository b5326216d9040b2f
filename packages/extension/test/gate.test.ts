import fs from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { describe, expect, test } from 'vitest';
import { read, write } from '../../../test/support/files.ts';
import {
  consentTo,
  HOOKS,
  heldSetting,
  localSettings,
  setHeld,
  statusInWindow,
  turnOnStrictMode,
  unsetHeld,
} from '../../enforcement/src/index.ts';
import { openContext } from '../../system/src/index.ts';
import { coalesced } from '../src/gate/coalesced.ts';
import { coverageRows } from '../src/review/wording.ts';
import { stateOf } from '../src/views/state.ts';
import { computer, DOCS, declaring, ENTRY, script } from './support.ts';

const truncateAll = ({ directory }) => {
  for (const name of fs.readdirSync(directory)) fs.truncateSync(path.join(directory, name), 20);
};

test('a server is blocked until it is allowed, and again when its script changes', async () => {
  const { folder, open, decide, denied } = computer();
  const root = folder('app', DOCS);
  const window = await open(root);
  expect([window.status('docs'), denied()]).toEqual(['blocked', [ENTRY]]);
  await decide(root, 'docs', 'allowed');
  await expect.poll(denied).toEqual([]);
  write(root, { 'docs.js': '// edited' });
  await expect.poll(denied).toEqual([ENTRY]);
});

test('of two servers with one command, the one that is not allowed is blocked by its name', async () => {
  const { folder, open, decide, denied } = computer();
  const twin = (MODE) => ({ ...script('docs'), env: { MODE } });
  const root = folder('app', declaring({ staging: twin('staging'), production: twin('production') }));
  await decide(root, 'staging', 'allowed');
  await decide(root, 'production', 'denied');
  const { status, gate } = await open(root);
  expect([denied(), status('production'), gate.enforcer.collisions()]).toEqual([
    [{ serverName: 'production' }],
    'blocked',
    [],
  ]);
});

test('forty servers give forty entries', async () => {
  const { folder, open, denied } = computer();
  const names = Array.from({ length: 40 }, (_, index) => `s${index}`);
  await open(folder('app', declaring(Object.fromEntries(names.map((name) => [name, script(name)])))));
  expect(denied()).toHaveLength(40);
});

test('settings that do not parse are left alone, with the cause, until they are repaired', async () => {
  const broken = '{ // Mine.\n  "oops" }\n';
  const { folder, open, question, settingsFile } = computer(broken);
  const root = folder('app', DOCS);
  const { gate, status, stopped } = await open(root);
  const rows = coverageRows(question(root, 'docs'), gate.view, [], new Set()).join();
  expect(rows).toMatch(/Not enforced.*settings\.json was left alone, because it is not valid JSON/);
  expect(rows).not.toMatch(/blocked/i);
  expect([read(settingsFile), stopped[0]]).toEqual([broken, 'docs']);

  fs.writeFileSync(settingsFile, '{}');
  await expect.poll(() => status('docs')).toBe('blocked');
});

test('an approval while the settings do not parse gives that as the reason for the block', async () => {
  const { folder, open, question, decide, settingsFile } = computer();
  const root = folder('app', DOCS);
  const { gate } = await open(root, { reloadSettings: async () => {}, setting: () => [ENTRY] });
  fs.appendFileSync(settingsFile, 'oops');
  await decide(root, 'docs', 'allowed');
  await gate.refresh();
  expect(stateOf(question(root, 'docs'), statusInWindow(gate.view))).toMatch(
    /^Allowed, but still blocked: .*settings\.json was left alone, because it is not valid JSON/,
  );
});

describe('an allowed server that starts by itself', () => {
  const DEV = { ...DOCS, ...declaring({ docs: { ...script('docs'), dev: {} } }) };
  async function allowed() {
    const here = computer();
    const root = here.folder('app', DEV);
    await here.decide(root, 'docs', 'allowed');
    return { ...here, root };
  }

  test('is blocked when its last window closes, and is released and started by the next', async () => {
    const { open, root, denied } = await allowed();
    const [first, second] = [await open(root), await open(root)];
    await first.close();
    expect(denied()).toEqual([]);
    await second.close();
    expect(denied()).toEqual([ENTRY]);
    const next = await open(root);
    expect(denied()).toEqual([]);
    await expect.poll(() => next.started).toEqual(['docs']);
  });

  test('is started under an allow list that is not the one for closed windows', async () => {
    const { open, root, context, settingsFile } = await allowed();
    const first = await open(root);
    turnOnStrictMode(context.store, localSettings(settingsFile));
    await first.gate.refresh();
    await first.close();
    const next = await open(root);
    await expect.poll(() => next.started).toEqual(['docs']);
  });

  test('is never released, not for a moment, if its script changed while it was closed', async () => {
    const { open, root, settingsFile, denied } = await allowed();
    await (await open(root)).close();
    write(root, { 'docs.js': '// edited' });
    const local = localSettings(settingsFile);
    const lists = [];
    const edit = (change) => local.edit(change).finally(() => lists.push(denied()));
    const { status, started } = await open(root, { settings: { ...local, edit } });
    expect([status('docs'), started]).toEqual(['blocked', []]);
    expect(new Set(lists.map((list) => JSON.stringify(list)))).toEqual(new Set([JSON.stringify([ENTRY])]));
  });

  test('that is refused stays blocked although a closed folder has its command allowed', async () => {
    const { open, root, folder, decide, denied } = await allowed();
    const other = folder('other', DOCS);
    await decide(other, 'docs', 'allowed');
    await decide(root, 'docs', 'denied');
    for (const each of [other, root, folder('empty', { 'README.md': '' })]) await (await open(each)).close();
    expect(denied()).toEqual([ENTRY]);
    await open(other);
    expect(denied()).toEqual([]);
  });

  test('is blocked by any other window once the lease of a crashed one has expired', async () => {
    const { open, root, folder, denied, context, settingsFile } = await allowed();
    const { close } = await open(root);
    const [[lease], unblocked] = [context.store.leases.all(), read(settingsFile)];
    await close();
    fs.writeFileSync(settingsFile, unblocked);
    context.store.leases.put(lease);
    await open(folder('empty', { 'README.md': '' }));
    expect(denied()).toEqual([]);
    context.store.leases.put({ ...lease, expires: Date.now() - 1 });
    await expect.poll(denied).toEqual([ENTRY]);
  });

  test('is not blocked while a clone that is open needs its command', async () => {
    const { open, root, folder, decide, denied } = await allowed();
    const clone = folder('clone', DOCS);
    await decide(clone, 'docs', 'allowed');
    const [first, other] = [await open(root), await open(clone)];
    await first.close();
    expect(denied()).toEqual([]);
    await other.close();
    expect(denied()).toEqual([ENTRY]);
  });
});

describe('two windows', () => {
  test('a refusal in one holds the same command in the other, which is told why, until the first closes', async () => {
    const { folder, open, decide, denied } = computer();
    const [mine, theirs] = [folder('mine', DOCS), folder('theirs', DOCS)];
    await decide(mine, 'docs', 'allowed');
    const first = await open(mine);
    expect(denied()).toEqual([]);
    const second = await open(theirs);
    await expect.poll(() => first.status('docs')).toBe('blocked');
    expect(first.gate.enforcer.collisions()).toMatchObject([{ name: 'docs', block: { folder: theirs } }]);

    await second.close();
    await expect.poll(denied).toEqual([]);
  });

  test("that open at the same moment lose none of each other's entries", async () => {
    const { folder, open, denied } = computer();
    const names = ['a', 'b', 'c', 'd'];
    await Promise.all(names.map((name) => open(folder(name, declaring({ [name]: script(name) })))));
    expect(
      denied()
        .map(({ serverCommand }) => serverCommand[1][0])
        .toSorted(),
    ).toEqual(names);
  });
});

describe('a damaged record lifts no block', () => {
  test("a closed folder's, though an approval still does", async () => {
    const { folder, open, decide, denied, context } = computer();
    await (await open(folder('closed', DOCS))).close();
    truncateAll(context.store.folders);
    const root = folder('app', declaring({ other: script('other') }));
    await open(root);
    expect(denied()).toHaveLength(2);
    await decide(root, 'other', 'allowed');
    await expect.poll(denied).toEqual([ENTRY]);
  });

  test("the editor's, in strict mode", async () => {
    const { folder, open, decide, setting, context, settingsFile } = computer();
    const root = folder('app', DOCS);
    await decide(root, 'docs', 'allowed');
    const window = await open(root);
    turnOnStrictMode(context.store, localSettings(settingsFile));
    await window.close();
    truncateAll(context.store.editors);
    await open(root);
    expect(setting('chat.mcp.allowedServers')).toEqual([ENTRY]);
  });
});

test('changes during a check share one further check, which begins after them', async () => {
  const finish = [];
  const refresh = coalesced(() => new Promise((resolve) => finish.push(resolve)));
  const first = refresh();
  await expect.poll(() => finish.length).toBe(1);
  const later = Promise.all([refresh(), refresh()]);
  finish[0]();
  await first;
  await expect.poll(() => finish.length).toBe(2);
  finish[1]();
  await later;
  expect(finish).toHaveLength(2);
});

test('an allowed server whose command is replaced is blocked before its files are checked', async () => {
  const { open, folder, decide, denied } = computer();
  const root = folder('app', DOCS);
  await decide(root, 'docs', 'allowed');
  const { gate } = await open(root);
  const atCheck = [];
  const { findAllowed } = gate.enforcer;
  gate.enforcer.findAllowed = (scope) => atCheck.push(denied()) && findAllowed(scope);
  write(root, declaring({ docs: { ...script('other'), dev: {} } }));
  await gate.refresh();
  expect(atCheck[0]).toContainEqual({ serverCommand: ['node', 'other.js'] });
});

test('a round that fails after a change does not set off the next', async () => {
  const { open, folder } = computer();
  const root = folder('app', DOCS);
  const { gate } = await open(root);
  let rounds = 0;
  gate.enforcer.plan = () => {
    if (++rounds > 50) void gate.dispose();
    throw new Error('broken');
  };
  write(root, declaring({ other: script('other') }));
  await gate.refresh();
  await sleep(100);
  expect(rounds).toBeLessThan(50);
});

test('a new deny rule reaches the server of a closed folder that the policy used to allow', async () => {
  const { top, context, folder, open, denied } = computer();
  const obey = (rules) => {
    write(top, { 'p.json': { version: 1, userApprovals: false, ...rules } });
    context.snapshot = openContext({ store: context.store.directory, policy: `${top}/p.json` }).snapshot;
  };
  obey({ allow: [{ package: 'npm:leaky-mcp' }] });
  await (await open(folder('app', declaring({ a: { command: 'npx', args: ['leaky-mcp'] } })))).close();
  expect(denied()).toEqual([]);
  obey({ deny: [{ package: 'npm:leaky-mcp' }] });
  await open(folder('other', { a: '' }));
  expect(denied()).toEqual([{ serverCommand: ['npx', 'leaky-mcp'] }]);
});

test("two windows that hold one setting give the user's own value back", async () => {
  const {
    context: { store },
    settingsFile,
    setting,
  } = computer();
  const window = {
    settings: localSettings(settingsFile),
    reloadSettings: async () => {},
    setting,
    userSetting: setting,
  };
  for (const record of [consentTo(store, window, HOOKS), consentTo(store, window, HOOKS)])
    await setHeld(store, window, record);
  expect(setting(HOOKS.key)).toBe(true);
  await unsetHeld(store, heldSetting(store, window, HOOKS.key));
  expect(setting(HOOKS.key)).toBeUndefined();
});
