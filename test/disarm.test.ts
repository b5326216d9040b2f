import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { CLI, project } from './support/cli.ts';
import { contents, GIT_DIRECTORY, Link, read, TOKEN, write } from './support/files.ts';

describe('disarm', () => {
  const ARMED = '[core]\n\tfsmonitor = touch marker\n';

  test('shows the change and makes none without a yes', () => {
    const { run, root } = project({ ...GIT_DIRECTORY, '.git/config': ARMED });
    for (const input of ['\n', ''])
      expect(run(['disarm'], { input })).toMatchObject({
        status: 1,
        stdout: expect.stringContaining('Comment out .git/config:2, core.fsmonitor = touch marker'),
      });
    expect(read(root, '.git/config')).toBe(ARMED);
    expect(run(['disarm'], { input: 'y\n' }).status).toBe(0);
    expect(read(root, '.git/config')).toBe('[core]\n\t# Disarmed by Pretrust: fsmonitor = touch marker\n');
  });

  test.skipIf(process.platform === 'win32')('writes through no link that waits under a temporary name', () => {
    const { root, home, env } = project({ ...GIT_DIRECTORY, '.git/config': ARMED });
    write(home, { notes: 'mine' });
    const line = 'ln -s ~/notes .git/config.tmp-pretrust-$$; exec "$@" disarm --yes';
    expect(spawnSync('sh', ['-c', line, 'sh', process.execPath, CLI], { cwd: root, env }).status).toBe(0);
    expect([read(home, 'notes'), read(root, '.git/config')]).toEqual(['mine', expect.stringContaining('Disarmed')]);
  });

  test('brings no link to life that waits for the new name of a hook', () => {
    const { root, run } = project({
      ...GIT_DIRECTORY,
      '.git/hooks/post-checkout': '#!/bin/sh\ntouch marker\n',
      '.git/hooks/post-index-change': new Link('post-checkout.disarmed'),
    });
    expect(run(['disarm', '--yes']).stdout).toContain('Rename');
    expect(fs.existsSync(path.join(root, '.git/hooks/post-index-change'))).toBe(false);
  });

  test('leaves alone what is ordinary or allowed', () => {
    const config = `${ARMED}\tpager = less\n\teditor = my-editor\n`;
    const { run, root, allow } = project({ ...GIT_DIRECTORY, '.git/config': config });
    allow('core.fsmonitor');
    expect(run(['disarm', '--yes']).stdout).toContain('No git key or hook');
    expect(read(root, '.git/config')).toBe(config);
  });

  test('keeps no other line of the config, and undoes a line that was indented since', () => {
    const config = `${ARMED}[remote "origin"]\n\turl = https://me:${TOKEN}@example.invalid/app\n`;
    const { run, root, env } = project({ ...GIT_DIRECTORY, '.git/config': config });
    run(['disarm', '--yes']);
    const [{ before, after }] = JSON.parse(Object.values(contents(path.join(env.PRETRUST_HOME, 'backups')))[0]).steps;
    expect([before, after].map((lines) => atob(lines).includes(TOKEN))).toEqual([false, false]);
    write(root, { '.git/config': read(root, '.git/config').replace('\t#', '    #') });
    run(['disarm', '--undo', '--yes']);
    expect(read(root, '.git/config')).toBe(config);
  });

  test('switches off an ordinary key once it is refused', () => {
    const { run, root } = project({ ...GIT_DIRECTORY, '.git/config': '[core]\n\teditor = my-editor\n' });
    run(['deny', 'core.editor']);
    run(['disarm', '--yes']);
    expect(read(root, '.git/config')).toContain('# Disarmed');
  });

  test('finishes its work when nobody reads its output, but takes no answer to a question that nobody saw', async () => {
    const { root, env } = project({ ...GIT_DIRECTORY, '.git/config': ARMED });
    const unread = async (...flags) => {
      const child = spawn(process.execPath, [CLI, 'disarm', ...flags], { cwd: root, env });
      child.stdout.destroy();
      child.stdin.end('y\n');
      const [status] = await once(child, 'exit');
      return [status, read(root, '.git/config').includes('# Disarmed')];
    };
    expect(await unread()).toEqual([3, false]);
    expect(await unread('--yes')).toEqual([0, true]);
  });

  test('an undo keeps what git has written since', () => {
    const { run, root } = project({ ...GIT_DIRECTORY, '.git/config': ARMED });
    run(['disarm', '--yes']);
    write(root, { '.git/config': `[user]\n\tname = A\n${read(root, '.git/config')}` });
    run(['disarm', '--undo', '--yes']);
    expect(read(root, '.git/config')).toBe(`[user]\n\tname = A\n${ARMED}`);
  });

  test('an undo finds a key that git has moved off its header', () => {
    const { run, root } = project({ ...GIT_DIRECTORY, '.git/config': '[core] fsmonitor = touch marker\n' });
    run(['disarm', '--yes']);
    write(root, { '.git/config': read(root, '.git/config').replace('] ', ']\n\tbare = false\n ') });
    expect(run(['disarm', '--undo', '--yes']).status).toBe(0);
    expect(read(root, '.git/config')).toBe('[core]\n\tbare = false\n fsmonitor = touch marker\n');
  });

  test('an undo makes no hook anew, and goes on with the others', () => {
    const hooks = { '.git/hooks/post-checkout': 'touch a', '.git/hooks/post-merge': 'touch b' };
    const { run, root } = project({ ...GIT_DIRECTORY, ...hooks });
    run(['disarm', '--yes']);
    const [renamed] = fs.readdirSync(path.join(root, '.git/hooks')).toSorted();
    fs.rmSync(path.join(root, '.git/hooks', renamed));
    expect(run(['disarm', '--undo', '--yes'])).toMatchObject({
      status: 3,
      stderr: expect.stringContaining('post-checkout was not restored, because it is gone'),
    });
    expect(fs.readdirSync(path.join(root, '.git/hooks'))).toEqual(['post-merge']);
    expect(run(['disarm', '--undo', '--yes']).stdout).toContain('Nothing has been disarmed');
  });

  test('says what becomes of the files of a filter', () => {
    const { run } = project({ ...GIT_DIRECTORY, '.git/config': '[filter "crypt"]\nclean = encrypt\n' });
    expect(run(['disarm']).stdout).toContain('commits its files unfiltered');
  });

  test.each([
    ['an include', { '.git/config': '[include]\npath = ../../outside/config' }, 1],
    ['a symlinked config', { '.git/config': new Link('../../outside/config') }, 1],
    ['a symlinked hooks folder', { '.git/hooks': new Link('../../outside') }, 1],
    ['a symlinked hook', { '.git/hooks/post-index-change': new Link('../../../outside/post-index-change') }, 0],
    ['core.hooksPath', { '.git/config': '[core]\nhooksPath = ../outside' }, 0],
  ])('never writes outside the folder through %s', (_, files, status) => {
    const { run, top } = project({ ...GIT_DIRECTORY, ...files });
    const outside = write(path.join(top, 'outside'), { config: ARMED, 'post-index-change': '#!/bin/sh\ntouch marker' });
    const before = contents(outside);
    const result = run(['disarm', '--yes']);
    expect(contents(outside)).toEqual(before);
    expect(result.status).toBe(status);
    expect(result.stdout.includes('stays on, because it is outside the folder')).toBe(status === 1);
    expect(run(['scan']).status).toBe(status);
  });
});

test('a scan ends with exit 3 when its includes form a cycle', () => {
  const { run, root } = project(GIT_DIRECTORY);
  write(root, { '.git/config': '[include]\npath = b\npath = b', '.git/b': '[include]\npath = config' });
  expect(run(['scan'])).toMatchObject({ status: 3, stdout: expect.stringContaining('its includes form a cycle') });
});
