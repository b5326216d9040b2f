import fs from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { read, write } from '../../../test/support/files.ts';
import { setStrict } from '../../enforcement/src/index.ts';
import { coalesced } from '../src/gate/coalesced.ts';
import { coverageRows } from '../src/review/wording.ts';
import { computer, declaring, script } from './support.ts';

const DOCS = { ...declaring({ docs: script('docs') }), 'docs.js': '' };
const ENTRY = { serverCommand: ['node', 'docs.js'] };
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
  expect(window.gate.enforcer.readBack()({ decisionKey: 'elsewhere' }).state).toBe('not enforced');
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

test('an editor from before the deny list is called not enforced, and its settings are not touched', async () => {
  const { folder, open, settingsFile } = computer();
  const { gate, status } = await open(folder('app', DOCS), { version: '1.129.2' });
  expect([status('docs'), read(settingsFile)]).toEqual(['not enforced', '{}']);
  expect(gate.view.problem.reason).toContain('1.129.2');
});

describe('two windows', () => {
  test('a refusal in one holds the same command in the other, which is told why, until the first closes', async () => {
    const { folder, open, decide, denied } = computer();
    const [mine, theirs] = [folder('mine', DOCS), folder('theirs', DOCS)];
    await decide(mine, 'docs', 'allowed');
    const first = await open(mine);
    expect(denied()).toEqual([]);
    const second = await open(theirs);
    await first.gate.window.reloadSettings();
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
    await setStrict(context.store, settingsFile, true);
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
