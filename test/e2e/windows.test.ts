// The built CLI under Node for Windows, in Wine. No test here names a network share: those run on a host in memory.
import fs from 'node:fs';
import path from 'node:path';
import { beforeAll, describe, expect, test } from 'vitest';
import { sha256 } from '../../packages/core/src/model/index.ts';
import { windowsNode } from '../../scripts/tools/wine.mjs';
import { FOLDER, PACKERS } from '../support/archives.ts';
import { project } from '../support/cli.ts';
import { contents, GIT_DIRECTORY, PIPE_TO_SHELL, read, write } from '../support/files.ts';
import { windowsProject } from '../support/wine.ts';

beforeAll(() => void windowsNode());

const DOCS = {
  '.mcp.json': { mcpServers: { docs: { command: 'node', args: ['tools\\docs.js'] } } },
  'tools/docs.js': "require('./more.js');\n",
  'tools/more.js': '',
};
const digestOf = (files) => project(files).report().launches[0].digest;
const STORE = 'AppData/Local/Pretrust';
const essence = ({ launches, findings }) => ({
  launches: launches.map(({ id, digest, files }) => ({ id, digest, files })),
  findings: findings.map(({ rule, file, line, fingerprint }) => ({ rule, file, line, fingerprint })),
});

describe('scan', () => {
  const files = {
    ...DOCS,
    ...GIT_DIRECTORY,
    '.git/config': '[core]\n\tfsmonitor = touch marker\n',
    'web/.vscode/mcp.json': { servers: { setup: { command: 'sh', args: ['-c', PIPE_TO_SHELL] } } },
  };

  test('a folder has the ids, digests and findings that it has on Linux', () => {
    const { run, root } = windowsProject(files);
    const expected = essence(project(files).report());
    expect(expected.launches).toHaveLength(3);
    for (const target of ['.', `\\\\?\\${root}`]) {
      const { status, stdout } = run(['scan', target, '--format', 'json']);
      expect([status, essence(JSON.parse(stdout))]).toEqual([1, expected]);
    }
  });

  test.each(['a.zip', 'a.tar.gz'])('so has %s, with a link in it', async (name) => {
    const { report, onDisk } = windowsProject({ [name]: await PACKERS[name](Object.entries(FOLDER)) });
    const expected = essence(project().report(path.join(onDisk.root, name)));
    expect(expected.launches).toHaveLength(3);
    expect(essence(report(name))).toEqual(expected);
  });
});

test('a decision is stored in the local application data, and holds under every spelling of the folder', () => {
  const { run, report, root, onDisk } = windowsProject(DOCS);
  const decision = (target) => report(target).launches[0].decision;
  expect(run(['allow', 'docs', '--digest', digestOf(DOCS)], { cwd: root.toLowerCase() }).status).toBe(0);
  expect([root.toUpperCase(), `\\\\?\\${root}`].map(decision)).toEqual(['allowed', 'allowed']);

  write(onDisk.root, { 'tools/more.js': '// Changed.' });
  expect(decision(root)).toBe('changed');
  expect(run(['deny', 'docs']).status).toBe(0);
  const records = Object.values(contents(path.join(onDisk.home, STORE, 'decisions')));
  expect(records.map((text) => JSON.parse(text).decision)).toEqual(['denied']);
});

describe('guard', () => {
  /** As npm installs a command. */
  const agent = {
    'Bin/claude.cmd': '@echo off\r\nnode "%~dp0agent.js" %*\r\n',
    'Bin/agent.js': `require('fs').writeFileSync('marker', JSON.stringify([process.env.NoDefaultCurrentDirectoryInExePath, ...process.argv.slice(2)])); process.exit(7);`,
  };
  const impostor = { 'claude.cmd': '@echo started> impostor\r\n' };

  test('starts a .cmd program only once all is allowed, with its arguments and its exit code', () => {
    const { run, onDisk } = windowsProject({ ...DOCS, ...impostor });
    write(onDisk.top, agent);
    const args = ['-p', 'two words', 'say "a & b" | c', 'C:\\a b\\'];
    expect(run(['guard', '--', 'claude', ...args])).toMatchObject({
      status: 1,
      stderr: expect.stringContaining('claude was not started'),
    });
    expect(read(onDisk.root, 'marker')).toBe('');

    run(['allow', 'docs', '--digest', digestOf(DOCS)]);
    expect(run(['guard', '--', 'claude', ...args]).status).toBe(7);
    expect([JSON.parse(read(onDisk.root, 'marker')), read(onDisk.root, 'impostor')]).toEqual([['1', ...args], '']);
  });

  test("does not start the folder's program in place of one that is not installed", () => {
    const { run, onDisk } = windowsProject(impostor);
    expect([run(['guard', '--', 'claude']).status, read(onDisk.root, 'impostor')]).toEqual([127, '']);
    expect([run(['guard', '--', '.\\claude']).status, read(onDisk.root, 'impostor')]).toEqual([0, 'started\r\n']);
  });
});

describe('enforcers', () => {
  test("a refusal reaches the agents' lists, and reset gives back the bytes", () => {
    const { run, onDisk, root } = windowsProject({ ...DOCS, '.gemini/settings.json': DOCS['.mcp.json'] });
    const before = { '.claude/settings.json': '{\r\n  "model": "opus"\r\n}\r\n', '.gemini/settings.json': '{}\r\n' };
    const now = () => Object.keys(before).map((file) => read(onDisk.home, file));
    write(onDisk.home, before);
    run(['deny', 'docs'], { cwd: root.toLowerCase() });
    expect(run(['enforce', '--yes']).stdout).toMatch(/blocked.*Claude Code|Claude Code.*blocked/i);
    expect(now().map((text) => JSON.parse(text))).toEqual([
      { model: 'opus', deniedMcpServers: [{ serverCommand: ['node', 'tools\\docs.js'] }] },
      { mcp: { excluded: ['docs'] } },
    ]);
    expect(run(['reset']).status).toBe(0);
    expect(now()).toEqual(Object.values(before));
  });

  test("VS Code's entry has the drive in upper case, and goes when the server is allowed under any spelling", () => {
    const files = { '.vscode/mcp.json': { servers: { docs: { command: 'node', args: ['${workspaceFolder}/s.js'] } } } };
    const { run, root, home, onDisk } = windowsProject(files);
    const settingsFile = `${home}\\settings.json`;
    write(onDisk.home, {
      'settings.json': '{}',
      [`${STORE}/editors/${sha256(settingsFile)}.json`]: {
        version: 1,
        settingsFile,
        extensionsFolder: home,
        paused: false,
      },
    });
    const denied = () => JSON.parse(read(onDisk.home, 'settings.json'))['chat.mcp.deniedServers'] ?? [];
    run(['deny', 'docs'], { cwd: root.replace('C:', 'c:') });
    expect(denied()).toEqual([{ serverCommand: ['node', `${root}/s.js`] }]);
    run(['allow', 'docs', '--digest', digestOf(files)]);
    expect(denied()).toEqual([]);
  });

  test("Codex's trust ends under each of its keys, and returns byte for byte", () => {
    const files = { ...GIT_DIRECTORY, '.codex/config.toml': '[mcp_servers.docs]\ncommand = "docs"\n' };
    const { run, root, onDisk } = windowsProject(files);
    const table = (key, level) => `[projects.'${key}']\r\ntrust_level = ${level} # Mine.\r\n`;
    const both = (level) => table(root.toLowerCase(), level) + table(`\\\\?\\${root}`, level);
    const config = () => read(onDisk.home, '.codex/config.toml');
    write(onDisk.home, { '.codex/config.toml': both("'trusted'") });

    expect(run(['enforce', '--untrust-codex']).stdout).toContain('the whole project is untrusted');
    expect(config()).toBe(both('"untrusted"'));
    run(['allow', 'docs', '--digest', digestOf(files)], { cwd: root.toUpperCase() });
    expect(config()).toBe(both("'trusted'"));

    write(onDisk.home, { '.codex/config.toml': table(root, "'trusted'") });
    run(['enforce', '--untrust-codex']);
    expect(config()).toContain(`[projects.${JSON.stringify(root.toLowerCase())}]\ntrust_level = "untrusted"`);
    run(['reset']);
    expect(config()).toBe(table(root, "'trusted'"));
  });

  test("audit finds a folder under each client's spelling, and revokes them all", () => {
    const { run, root, onDisk } = windowsProject(DOCS);
    const slashes = root.replaceAll('\\', '/');
    const accepted = { hasTrustDialogAccepted: true };
    const stores = {
      '.claude.json': { projects: { [slashes]: accepted, [slashes.replace('C:', 'c:')]: accepted } },
      '.codex/config.toml': `[projects.'\\\\?\\${root}']\ntrust_level = "trusted"\n`,
      '.gemini/trustedFolders.json': { [slashes.toLowerCase()]: 'TRUST_FOLDER' },
      '.qwen/trustedFolders.json': { [root]: 'TRUST_FOLDER' },
      '.copilot/config.json': { trustedFolders: [root] },
    };
    write(onDisk.home, stores);
    const now = () => Object.keys(stores).map((file) => read(onDisk.home, file));
    const before = now();
    const trusted = () => JSON.parse(run(['audit', '--format', 'json']).stdout).trusted;

    expect(trusted().map(({ clients, report }) => [clients.length, report.launches.length])).toEqual([[5, 1]]);
    expect(run(['audit', '--revoke', '.']).status).toBe(0);
    expect(trusted()).toEqual([]);
    run(['reset']);
    expect(now()).toEqual(before);
  });

  test('disarm switches off a git key and a hook, and undoes that', () => {
    const { run, root, onDisk } = windowsProject({
      ...GIT_DIRECTORY,
      '.git/config': '[core]\r\n\tfsmonitor = touch marker\r\n',
      '.git/hooks/post-checkout': `#!/bin/sh\n${PIPE_TO_SHELL}\n`,
    });
    const before = contents(onDisk.root);
    expect(run(['disarm', '--yes'], { cwd: root.toLowerCase() }).status).toBe(0);
    expect(read(onDisk.root, '.git/config')).toContain('# Disarmed by Pretrust: fsmonitor');
    expect(fs.readdirSync(path.join(onDisk.root, '.git/hooks'))).toEqual([
      expect.stringMatching(/^post-checkout\.disarmed/),
    ]);
    expect(run(['disarm', '--undo', '--yes'])).toMatchObject({ status: 0, stderr: '' });
    expect(contents(onDisk.root)).toEqual(before);
  });
});
