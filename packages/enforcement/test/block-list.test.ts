import { parse } from 'jsonc-parser';
import { describe, expect, test } from 'vitest';
import { withBlocks, withoutBlocks, withoutVoidingKeys } from '../../core/src/index.ts';
import { entry, folderOf, snapshotOf, TOKEN } from '../../core/test/support.ts';
import { deriveBlocks, readEditorConfigs, updatedRecord } from '../src/index.ts';

const LIST = 'chat.mcp.deniedServers';
const [a, b, c] = ['a', 'b', 'c'].map((name) => ({ serverCommand: [name] }));

describe('the entry for a server', () => {
  const entryOf = (server, file = '.vscode/mcp.json') =>
    readEditorConfigs(folderOf(entry(server, file), { env: { PORT: '80' } })).servers[0].entry;

  test.each([
    [
      { command: 'node', args: ['${workspaceFolder}/s.js', '~/x'] },
      { serverCommand: ['node', '/work/app/s.js', '~/x'] },
    ],
    [{ command: 'docs', env: { A: TOKEN, B: '${input:b}' } }, { serverCommand: ['docs'] }],
    [{ url: 'https://example.invalid/mcp?v=1' }, { serverUrl: 'https://example.invalid/mcp?v=1' }],
  ])('is exact for %j', (server, expected) => expect(entryOf(server)).toEqual(expected));

  test.each([
    ...[
      '${input:x}',
      '${command:x}',
      '${env:PORT}',
      '${file}',
      '*',
      TOKEN,
      80,
      '--password=sunshine',
      'db://app:a@localhost',
      'Zq81kLmw93XyZq81kLmw93Xy',
    ].map((arg) => ({
      command: 'docs',
      args: [arg],
    })),
    { command: 'docs', args: ['${workspaceFolder}'], sandboxEnabled: true },
    { command: 'docs', args: ['${workspaceFolder}'], env: { A: '${command:x}' } },
    { command: 'docs', url: 'https://example.invalid' },
    { url: 'https://*.example.invalid' },
    { url: 'https://example.invalid/%2e%2e/a' },
    { url: 'https://example.invalid/?token=k3j5h2g8f9d1' },
  ])('is the name where nothing else is sure to match (%#)', (server) =>
    expect(entryOf(server)).toEqual({ serverName: 's' }),
  );

  test('does not exist when the name is empty too', () => {
    expect(readEditorConfigs(folderOf({ '.mcp.json': { '': { command: '${input:x}' } } })).servers).toMatchObject([
      { entry: undefined },
    ]);
  });

  test('is made only for what VS Code can load', () => {
    const files = {
      ...entry({ command: 'a' }, '.gemini/settings.json'),
      ...entry({ command: 'b' }, 'sub/.mcp.json'),
      ...entry({ command: 'c' }, '.cursor/mcp.json'),
    };
    expect(readEditorConfigs(folderOf(files)).servers).toMatchObject([{ entry: c, needsDiscovery: true }]);
  });

  test('a file past a limit is unreadable to the gate, and one that VS Code also refuses is not', () => {
    expect(readEditorConfigs(folderOf({ '.mcp.json': '['.repeat(300) })).unreadable).toHaveLength(1);
    expect(readEditorConfigs(folderOf({ '.mcp.json': '{' })).unreadable).toHaveLength(0);
  });
});

describe('the block list', () => {
  const record = (folder, more = {}) => ({
    folder,
    servers: [{ place: folder, name: 'docs', entry: a, content: { digest: 'd' }, ...more }],
  });
  const snapshot = snapshotOf(new Map([['/yes', { decision: 'allowed', digest: 'd' }]]));
  const blocked = (records, open, ownServers = []) =>
    deriveBlocks({ records, openFolders: new Set(open), snapshot, ownServers }).map(({ folder }) => folder);

  test('outlives the window', () => expect(blocked([record('/no')], [])).toEqual(['/no']));
  test('lifts an allowed server, until it changes', () => {
    expect(blocked([record('/yes')], ['/yes'])).toEqual([]);
    expect(blocked([record('/yes', { content: { digest: 'other' } })], ['/yes'])).toEqual(['/yes']);
  });
  test('lets deny win only while its window is open', () => {
    expect(blocked([record('/yes'), record('/no')], ['/yes', '/no'])).toEqual(['/no']);
    expect(blocked([record('/yes'), record('/no')], ['/yes'])).toEqual([]);
  });
  test("gives way to the user's own server in the same manner", () => {
    const byName = [record('/no', { entry: { serverName: 'docs' } })];
    expect(blocked(byName, ['/no'], [{ name: 'docs', entry: b }])).toEqual(['/no']);
    expect(blocked(byName, [], [{ name: 'docs', entry: b }])).toEqual([]);
  });
  test('keeps an earlier command line, which VS Code may still hold', () => {
    const next = updatedRecord('/yes', record('/yes', { entry: b }).servers, record('/yes').servers, () => true);
    expect(deriveBlocks({ records: [next], openFolders: new Set(), snapshot, ownServers: [] })).toMatchObject([
      { entry: a },
    ]);
  });
});

describe("invariant 9: the user's settings survive", () => {
  const edit = (text, wanted, machine = 'here') => withBlocks('settings.json', text, machine, wanted);

  test('a list in nested form is edited where it is', () => {
    expect(parse(edit('{"chat.mcp": {"deniedServers": [7]}}', [a]))['chat.mcp'].deniedServers).toEqual([a, 7]);
  });

  test('what the user added meanwhile stays', () => {
    const text = edit('{}', [a]).replace('["a"]}\n', '["a"]}, {"serverName": "mine"}\n');
    expect(parse(withoutBlocks('settings.json', text))).toEqual({ [LIST]: [{ serverName: 'mine' }] });
  });

  test("another machine's entries are lifted only on request", () => {
    const synced = edit(edit('{}', [a, b], 'there'), [b, c]);
    expect(parse(edit(synced, []))[LIST]).toEqual([a, b]);
    expect(withoutBlocks('settings.json', synced)).toBe('{}');
  });

  test("entries that version 0.2 stored as unchecked are lifted as the machine's own", () => {
    expect(edit(edit('{}', [a], 'here, until checked'), [])).toBe('{}');
  });

  test.each(['{"a": }', '[]', `{"${LIST}": null}`, '{"pretrust.ownedBlocks": {"version": 2}}'])(
    '%s is refused',
    (text) => {
      expect(() => edit(text, [a])).toThrow(/settings\.json was left alone/);
    },
  );

  test('an empty file gets an object', () => expect(parse(edit('// mine', [a]))[LIST]).toEqual([a]));
});

test('the fix removes every key that voids the list, and nothing else', () => {
  const text =
    '{"chat.mcp": 1, "chat.mcp": null, /* kept */ "chat": {"mcp": {"deniedServers.x": 1, "access": "none"}}}';
  expect(withoutVoidingKeys('settings.json', text)).toBe('{ /* kept */ "chat": {"mcp": { "access": "none"}}}');
});
