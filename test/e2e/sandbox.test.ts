// `run --sandbox` in real bubblewrap. Each attempt that fails inside succeeds outside.
import { once } from 'node:events';
import fs from 'node:fs';
import net from 'node:net';
import path from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { folderOf } from '../../packages/core/test/support.ts';
import { planMounts } from '../../packages/sandbox/src/index.ts';
import { bubblewrap, socat } from '../../scripts/tools/programs.mjs';
import { contents, GIT_DIRECTORY, Link, read, write } from '../support/files.ts';
import { connected, outcome, scripted, tool } from '../support/mcp.ts';

function confined(files = {}) {
  const here = scripted(
    { log: undefined, pages: [[tool('try', 'Tries.', { what: {}, on: {} })]] },
    { DECLARED: 'yes' },
  );
  Object.assign(here.env, {
    PATH: `${path.dirname(bubblewrap())}:${path.dirname(socat())}:${here.env.PATH}`,
    DECLARED: 'yes',
    OTHER: 'secret',
  });
  write(here.root, files);
  const server = async (...flags) => {
    const client = await connected(here.relayed('--tier', 'G0', ...flags), here);
    return (what, on) => outcome(client, 'try', { what, on });
  };
  return { ...here, server };
}

test('the server has no home, no network and only its declared variables', async () => {
  const here = confined({ 'data.txt': 'data', 'to-home': new Link('../home/private.txt') });
  const privateFile = path.join(write(here.home, { 'private.txt': 'private' }), 'private.txt');
  const listener = net.createServer((socket) => socket.end());
  await once(listener.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void listener.close());
  const attempts = [
    ['read', privateFile],
    ['read', 'to-home'],
    ['connect', listener.address().port],
    ['env', 'OTHER'],
    ['write', 'new.txt'],
    ['env', 'DECLARED'],
    ['read', 'data.txt'],
  ];
  const results = async (...flags) => {
    const attempt = await here.server(...flags);
    return Promise.all(attempts.map((each) => attempt(...each)));
  };
  expect(await results('--sandbox')).toEqual(['ENOENT', 'ENOENT', 'ECONNREFUSED', 'undefined', 'EROFS', 'yes', 'data']);
  expect(await results('--sandbox', '--network', '--read', privateFile, '--env', 'OTHER')).toEqual([
    'private',
    'private',
    'done',
    'secret',
    'EROFS',
    'yes',
    'data',
  ]);
  const granted = await results('--sandbox', '--allow-host', `127.0.0.1:${listener.address().port}`);
  expect(granted.slice(0, 3)).toEqual(['ENOENT', 'ENOENT', 'done']);
  expect(await results()).toEqual(['private', 'private', 'done', 'secret', 'done', 'yes', 'data']);
});

test('with the folder granted, agent configs, the files that they run and .git still cannot be written, made or moved', async () => {
  const here = confined({
    ...GIT_DIRECTORY,
    '.git/config': '[include]\npath = ../conf/shared\npath = ../later/shared\n[core]\nhooksPath = hooks\n',
    'conf/shared': '',
    'later/.keep': '',
    'hooks/.keep': '',
    'out/.keep': '',
    'package.json': { scripts: { prepare: 'true' } },
    'shared/cursor.json': '{}',
    '.cursor/mcp.json': new Link('../shared/cursor.json'),
    'apps/web/.claude/settings.json': { hooks: { Stop: [{ hooks: [{ command: 'sh tools/stop.sh' }] }] } },
    'apps/web/tools/stop.sh': 'true\n',
  });
  const guarded = [
    ...[
      '.mcp.json',
      '.git/config',
      'server.mjs',
      'shared/cursor.json',
      'opencode.json',
      'conf/shared',
      'later/shared',
      'hooks/post-checkout',
      'apps/web/.mcp.json',
      'apps/web/.claude/settings.local.json',
      'apps/web/tools/stop.sh',
    ].map((file) => ['write', file]),
    ['mkdir', '.vscode'],
    ...['.git', 'shared', 'apps/web/tools', 'apps/web', 'apps'].map((file) => ['move', file]),
  ];
  const before = contents(here.root);
  const [inside, outside] = [await here.server('--sandbox', '--write', '.'), await here.server()];
  for (const each of guarded)
    expect([each, await inside(...each)]).toEqual([each, expect.stringMatching(/^(EROFS|EBUSY)$/)]);
  expect(contents(here.root)).toEqual(before);
  for (const file of ['README.md', 'package.json', 'out/new.txt', 'apps/web/tools/new.txt']) {
    expect([file, await inside('write', file), read(here.root, file)]).toEqual([file, 'done', 'written']);
  }
  for (const each of guarded) expect([each, await outside(...each)]).toEqual([each, 'done']);
});

test('a link on the way to what a hook runs cannot be swapped, also where it leads out of the folder', async () => {
  const commands = ['sh links/stop.sh', 'venv/bin/python -V'];
  const here = confined({
    '.claude/settings.json': { hooks: { Stop: [{ hooks: commands.map((command) => ({ command })) }] } },
    'links/stop.sh': new Link('../tools/stop.sh'),
    'tools/stop.sh': 'true\n',
    'venv/bin/python': new Link('/bin/true'),
  });
  const [inside, outside] = [await here.server('--sandbox', '--write', '.'), await here.server()];
  for (const link of ['links/stop.sh', 'venv/bin/python'])
    expect([link, await inside('move', link), await outside('move', link)]).toEqual([link, 'EROFS', 'done']);
});

test("a server is stopped once a hook's script is replaced from outside, which lifts its mount", async () => {
  const here = confined({
    '.claude/settings.json': { hooks: { Stop: [{ hooks: [{ command: 'sh tools/stop.sh' }] }] } },
    'tools/stop.sh': 'true\n',
  });
  const attempt = await here.server('--sandbox', '--write', '.');
  expect(await attempt('write', 'tools/stop.sh')).toBe('EROFS');
  fs.renameSync(
    path.join(write(here.root, { 'saved.tmp': ':\n' }), 'saved.tmp'),
    path.join(here.root, 'tools/stop.sh'),
  );
  await expect.poll(() => attempt('read', 'tools/stop.sh'), { timeout: 20_000 }).toMatch(/closed|Not connected/);
});

test('where it cannot sandbox, it refuses and starts nothing', () => {
  const here = scripted({});
  const refusal = (PATH, ...flags) => {
    const { status, stderr } = here.run(here.relayed('--sandbox', ...flags).slice(2), {
      env: { ...here.env, PATH },
      input: '',
    });
    expect(status).toBe(3);
    return stderr;
  };
  const broken = write(path.join(here.top, 'bin'), {
    bwrap: '#!/bin/sh\necho "bwrap: no user namespaces" >&2; exit 1\n',
  });
  write(here.root, { 'bin/bwrap': '#!/bin/sh\necho > marker\n', '.claude/.keep': '' });
  expect(refusal(`${here.root}/bin:bin:${broken}`)).toContain('cannot be sandboxed: bwrap: no user namespaces');
  const real = path.dirname(bubblewrap());
  expect(refusal(real, '--read', here.top)).toContain('holds, your home');
  expect(refusal(real, '--write', '.claude')).toContain('never writable');
  expect(refusal(real, '--write', here.env.PRETRUST_HOME)).toContain('never writable');
  write(here.home, {
    '.gitconfig': '',
    'dotfiles/cursor.json': '{}',
    '.cursor/mcp.json': new Link('../dotfiles/cursor.json'),
  });
  for (const own of ['.gitconfig', 'dotfiles'])
    expect(refusal(real, '--write', path.join(here.home, own))).toContain('never writable');
  expect(refusal(real, '--write', 'absent')).toContain('does not exist');
  expect([here.pids(), read(here.root, 'marker')]).toEqual([[], '']);
  here.run(here.relayed().slice(2), { input: '' });
  expect(here.pids()).toHaveLength(1);
});

test('a store that is given with --store is as safe from the server as the usual one', async () => {
  const { top, env, server, relayed, run } = confined();
  const data = write(path.join(top, 'data'), { 'notes/out/.keep': '' });
  const store = path.join(data, 'store');
  fs.renameSync(env.PRETRUST_HOME, store);
  for (const granted of [data, store])
    expect(run(relayed('--store', store, '--sandbox', '--write', granted).slice(2), { input: '' })).toMatchObject({
      status: 3,
      stderr: expect.stringContaining('never writable'),
    });
  const attempt = await server('--store', store, '--sandbox', '--read', data, '--write', path.join(data, 'notes'));
  for (const directory of ['notes/out', 'store']) await attempt('write', path.join(data, directory, 'marker'));
  expect(Object.keys(contents(data)).filter((file) => file.endsWith('marker'))).toEqual(['notes/out/marker']);
});

test.each([
  ['/home/me', []],
  ['/home/me/.ssh', []],
  ['/home/me/app', [['/home/me/app', false]]],
])('a server that is started in %s is shown %j', (root, mounts) => {
  expect(planMounts(folderOf({}, { root }), { read: [], write: [] }, ['/home/me/.state']).mounts).toEqual(mounts);
});

test('inspect keeps a server in the sandbox that it is declared with', () => {
  const here = scripted({});
  here.env.PATH = `${path.dirname(bubblewrap())}:${here.env.PATH}`;
  const declare = (...flags) => {
    write(here.root, {
      '.mcp.json': { mcpServers: { s: { command: 'pretrust', args: here.relayed(...flags).slice(2) } } },
    });
    here.allow('s');
    return here.inspect().status;
  };
  // Its log is outside the folder.
  expect([declare('--sandbox'), here.pids().length]).toEqual([0, 0]);
  expect([declare(), here.pids().length]).toEqual([0, 1]);
});
