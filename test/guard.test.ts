import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { CLI, project } from './support/cli.ts';
import { GIT_DIRECTORY, write } from './support/files.ts';
import { hooksRunning, TESTED } from './support/team.ts';

const SERVER = { mcpServers: { docs: { command: 'node', args: ['s.js'] } } };

/** Stand-ins for the clients, which only say that they ran. */
function withClients(files) {
  const made = project(files);
  const bin = write(
    path.join(made.top, 'bin'),
    Object.fromEntries(['claude', 'gemini', 'codex', 'other'].map((name) => [name, '#!/bin/sh\necho ran "$@"'])),
  );
  made.env.PATH = `${bin}${path.delimiter}${made.env.PATH}`;
  return { ...made, runs: (client, cwd = made.root) => made.run(['guard', '--', client], { cwd }).stdout === 'ran\n' };
}

// The stand-ins are shell scripts.
describe.skipIf(process.platform === 'win32')('guard runs a command only if all that it would start is allowed', () => {
  test("a known client answers for its own files, and any other command for everyone's", () => {
    const { runs, allow, run, root } = withClients({ '.gemini/settings.json': SERVER, 's.js': '' });
    expect([runs('claude'), runs('gemini'), runs('other')]).toEqual([true, false, false]);
    allow('docs');
    expect([runs('gemini'), runs('other')]).toEqual([true, true]);
    write(root, { 's.js': 'changed' });
    expect(run(['guard', 'gemini'])).toMatchObject({
      status: 1,
      stderr: expect.stringContaining('it has changed since you allowed it'),
    });
  });

  test("a parent's files count for the clients that read them, and the user's own do not", () => {
    const { runs, top, home, root } = withClients(GIT_DIRECTORY);
    write(home, { '.claude/settings.json': { apiKeyHelper: 'true' }, 'app/.keep': '' });
    expect(runs('claude', path.join(home, 'app'))).toBe(true);
    write(top, {
      '.mcp.json': SERVER,
      '.gemini/settings.json': SERVER,
      '.codex/config.toml': '[mcp_servers.a]\ncommand = "a"',
    });
    expect([runs('claude', root), runs('gemini', root), runs('codex', root)]).toEqual([false, true, true]);
  });

  test("a parent's approval does not cover a file of the same name further down", () => {
    const { runs, allow, run, root } = withClients({
      '.mcp.json': SERVER,
      's.js': '',
      'a/.keep': '',
      'b/s.js': 'other',
    });
    allow('docs');
    expect(runs('claude', path.join(root, 'a'))).toBe(true);
    expect(run(['guard', 'claude'], { cwd: path.join(root, 'b') }).stderr).toMatch(
      /from here it would use s\.js[^]*\nTo use what you allowed, start it in \.\.\n$/,
    );
  });

  test('a hook that its client does not run further down is no obstacle there, unlike one that it does', () => {
    const tests = {
      'package.json': { scripts: { test: 'node a.js' } },
      'web/package.json': { scripts: { test: 'node b.js' } },
    };
    const isRefusedBelow = (file) => {
      const { run, allow, root } = withClients({
        ...GIT_DIRECTORY,
        ...tests,
        [file]: hooksRunning('npm test')['.claude/settings.json'],
      });
      allow('Stop');
      return run(['guard', 'claude'], { cwd: path.join(root, 'web') }).status !== 0;
    };
    expect(['.claude/settings.json', '.claude/settings.local.json'].map(isRefusedBelow)).toEqual([false, true]);
  });

  test("a parent's env file counts for Gemini, and the command that it prints allows the setting", () => {
    const { runs, run, root, env } = withClients({ '.gemini/.env': 'BASH_ENV=/opt/env.sh', 'a/.keep': '' });
    const cwd = path.join(root, 'a');
    const [, advice] = /To allow it: (.*)/.exec(run(['guard', 'gemini'], { cwd }).stderr);
    spawnSync('sh', ['-c', advice.replace('pretrust allow', `node ${CLI} allow`)], { cwd, env });
    expect(runs('gemini', cwd)).toBe(true);
  });

  test.each([
    [1, { ...GIT_DIRECTORY, '.git/config': '[core]\nfsmonitor = touch marker' }],
    [0, { ...GIT_DIRECTORY, '.git/config': '[core]\neditor = touch marker' }],
    [1, { '.claude/settings.json': { env: { NODE_OPTIONS: '--require ./a.js' } } }],
    [3, { '.mcp.json': '{' }],
  ])('exit %d for %j', (status, files) =>
    expect(withClients(files).run(['guard', '--', 'claude']).status).toBe(status),
  );
});

// Windows has no sh and no signals.
describe.skipIf(process.platform === 'win32')('guard passes on', () => {
  test('arguments, input and the exit code', () => {
    const { run } = project();
    expect(run(['guard', '--', 'sh', '-c', 'cat; echo "$0"; exit 7', '--help'], { input: 'in ' })).toMatchObject({
      status: 7,
      stdout: 'in --help\n',
    });
    expect(run(['guard', '--', 'no-such-program']).status).toBe(127);
  });

  test.each([
    ["process.on('SIGTERM', () => process.exit(42));", [42, null]],
    ['', [null, 'SIGTERM']],
  ])('a signal, and how the program ends (%#)', async (handler, ending) => {
    const { root, env } = project();
    const child = spawn(
      process.execPath,
      [CLI, 'guard', '--', process.execPath, '-e', `${handler}console.log(1);setTimeout(() => {}, 60000)`],
      { cwd: root, env },
    );
    await once(child.stdout, 'data');
    child.kill('SIGTERM');
    expect(await once(child, 'close')).toEqual(ending);
  });
});

// Only root can make another user's directory, and in a user namespace it has no power over that.
test.runIf(process.platform === 'linux' && process.getuid() === 0).each([
  ['700', 0],
  ['711', 3],
])("another user's directory of mode %s stops an agent only if files can be loaded from it", (mode, status) => {
  const { root, env } = withClients({ ...TESTED, 'data/a.js': '' });
  fs.chownSync(path.join(root, 'data'), 12_345, 12_345);
  fs.chmodSync(path.join(root, 'data'), mode);
  const run = (...args) =>
    spawnSync('unshare', ['--map-root-user', process.execPath, CLI, ...args], { cwd: root, env, encoding: 'utf8' });
  const { complete, launches } = JSON.parse(run('scan', '--format', 'json').stdout);
  run('allow', 'Stop', '--digest', launches[0].digest);
  expect([complete, run('guard', 'claude').status]).toEqual([false, status]);
});
