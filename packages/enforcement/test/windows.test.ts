import { describe, expect, test } from 'vitest';
import { homeFolder } from '../../core/src/index.ts';
import { entry, folderOf, GIT_DIRECTORY, scanOf } from '../../core/test/support.ts';
import { keyToWrite } from '../src/agents/codex-keys.ts';
import { CodexEnforcer, readEditorConfigs, trustedFolders } from '../src/index.ts';

const WINDOWS = { platform: 'win32', root: 'C:\\Check\\Repo', home: 'C:\\Users\\me' };

const codexConfig = (levels) => ({
  'C:\\Users\\me\\.codex\\config.toml': Object.entries(levels)
    .map(([folder, level]) => `[projects.'${folder}']\ntrust_level = "${level}"\n`)
    .join(''),
});

describe("Codex's trust on Windows", () => {
  test.each([
    [true, { 'c:\\check\\repo': 'untrusted' }],
    [true, { 'C:\\CHECK\\Repo': 'untrusted' }],
    [true, { 'C:\\Check\\Repo': 'trusted', 'c:\\check\\repo': 'untrusted' }],
    [false, { 'C:\\Check\\Repo': 'untrusted', 'c:\\check\\repo': 'trusted' }],
    [false, { 'C:\\Check\\Repo': 'untrusted', 'C:\\CHECK\\REPO': 'trusted' }],
    [false, { 'c:\\check\\repo': 'untrusted', '\\\\?\\C:\\Check\\Repo': 'trusted' }],
    [false, { 'c:\\check\\repo': 'untrusted', 'c:\\check\\repo\\web': 'trusted' }],
    [false, { '\\\\?\\c:\\check\\repo': 'untrusted' }],
    [false, { 'c:/check/repo': 'untrusted' }],
  ])('a block is read back as %s from %j', (blocked, levels) => {
    const { host } = folderOf({ ...GIT_DIRECTORY, 'web/a': '', ...codexConfig(levels) }, WINDOWS);
    expect(new CodexEnforcer({ host }).isUntrusted('c:\\CHECK\\repo\\Web')).toBe(blocked);
  });

  test.each([
    ['\\\\?\\C:\\Check\\Repo', 'c:\\check\\repo'],
    ['\\\\?\\UNC\\Example.invalid\\Share\\Repo', '\\\\example.invalid\\share\\repo'],
    ['C:\\Übung', 'c:\\Übung'],
  ])('the key for %s is %s', (folder, key) => expect(keyToWrite(folderOf({}, WINDOWS).host, folder)).toBe(key));
});

test("an audit has one row for a folder in all the clients' spellings", () => {
  const { host } = folderOf(
    {
      ...codexConfig({ 'c:\\check\\repo': 'trusted', '\\\\?\\C:\\Check\\Repo': 'trusted', 'c:\\other': 'trusted' }),
      'C:\\Users\\me\\.claude.json': { projects: { 'C:/Check/Repo': { hasTrustDialogAccepted: true } } },
      'C:\\Users\\me\\.gemini\\trustedFolders.json': { 'c:/check/repo/': 'TRUST_FOLDER' },
    },
    WINDOWS,
  );
  expect(trustedFolders(homeFolder(host)).map(({ clients }) => clients.length)).toEqual([3, 1]);
});

describe("VS Code's deny entry on Windows", () => {
  const files = entry({ command: 'node', args: ['${workspaceFolder}/s.js', 'c:\\data'] }, '.vscode/mcp.json');
  const entryIn = (root) => readEditorConfigs(folderOf(files, { ...WINDOWS, root })).servers[0].entry;

  test.each([
    ['c:\\Check\\Repo', 'C:\\Check\\Repo'],
    ['C:\\Check\\Repo', 'C:\\Check\\Repo'],
    ['c:\\check\\$&', 'C:\\check\\$&'],
    ['\\\\example.invalid\\Share\\Repo', '\\\\example.invalid\\Share\\Repo'],
  ])('has the folder %s as %s, and the rest as written', (root, spelled) =>
    expect(entryIn(root)).toEqual({ serverCommand: ['node', `${spelled}/s.js`, 'c:\\data'] }),
  );

  test.each(['d:\\', '\\\\example.invalid\\share\\', '\\\\?\\C:\\Check\\Repo'])('is the name for %s', (root) =>
    expect(entryIn(root)).toEqual({ serverName: 's' }),
  );

  test('leaves the digest as it is on Linux', () =>
    expect(scanOf(files, { ...WINDOWS, root: 'c:\\app' }).launches[0].digest).toBe(scanOf(files).launches[0].digest));
});
