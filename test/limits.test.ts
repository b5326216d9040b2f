import { spawnSync } from 'node:child_process';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { PAST_LIMITS } from '../scripts/past-limits.mjs';
import { CLI, project } from './support/cli.ts';
import { read, write } from './support/files.ts';
import { withSpoiledDisk } from './support/machine.ts';

test.each(PAST_LIMITS)('$what: incomplete, with the cause, in a heap of 512 MB', ({ cause, make }) => {
  const { root, run, env } = project();
  const { status, stdout } = run(['scan', make(root)], { env: { ...env, NODE_OPTIONS: '--max-old-space-size=512' } });
  expect(stdout).toContain(cause);
  expect(status).toBe(3);
});

test('costly launches do not use up what an ordinary one needs', () => {
  const { root, report } = project({ 'z/.mcp.json': { mcpServers: { last: { command: 'sh', args: ['-c', 'ls'] } } } });
  PAST_LIMITS.find(({ what }) => what === 'Many costly launches').make(root);
  const { findings } = report();
  expect(findings.filter(({ file }) => file === 'z/.mcp.json').map(({ rule }) => rule)).toEqual(['shell-wrapper']);
});

test('a script that builds a file line by line is within the limits', () => {
  const script = 'echo "a line of a generated file, of ordinary length" >> out.txt\n'.repeat(800);
  const { report } = project({ '.mcp.json': { mcpServers: { s: { command: 'sh s.sh' } } }, 's.sh': script });
  expect(report().complete).toBe(true);
});

describe('a launch that is too long to follow', () => {
  const running = (script) => ({
    '.mcp.json': { mcpServers: { s: { command: 'sh', args: ['s.sh'] } } },
    's.sh': `echo started >&2\n${script}`,
  });
  const TOO_LONG = running(`${'ls\n'.repeat(20_001)}. ./unseen.sh`);

  test('cannot be allowed, and so is not started', () => {
    const start = (files) => {
      const { allow, run } = project(files);
      return allow('s').stderr + run(['run', '--', 'sh', 's.sh'], { input: '' }).stderr;
    };
    expect(start(TOO_LONG)).toContain('could not be followed to its end');
    expect(start(TOO_LONG)).not.toMatch(/^started/m);
    expect(start(running(''))).toMatch(/^started/m);
  });

  test('is not allowed by its digest in a policy', () => {
    const under = (files) => {
      const { top, launch, run } = project(files);
      write(top, { 'policy.json': { version: 1, allow: [{ digests: [launch('s').digest] }] } });
      return JSON.parse(run(['scan', '--policy', '../policy.json', '--format', 'json']).stdout).launches[0].decision;
    };
    expect([under(TOO_LONG), under(running(''))]).toEqual(['unreviewed', 'allowed']);
  });

  test('never counts as unchanged from a base', () => {
    const { top, run } = project(TOO_LONG);
    write(path.join(top, 'base'), TOO_LONG);
    expect(run(['scan', '--base', '../base']).status).toBe(3);
  });
});

describe.each([
  ['full', 'no space left on device'],
  ['read-only', 'read-only file system'],
])('on a disk that is %s', (how, cause) => {
  const SERVER = { '.mcp.json': { mcpServers: { s: { command: 'docs' } } } };
  async function spoiled({ root, env }, directory) {
    const [program, ...prefix] = await withSpoiledDisk(directory, how);
    const inside = (...argv) => spawnSync(program, [...prefix, 'env', '-C', root, ...argv], { env, encoding: 'utf8' });
    return { cli: (...args) => inside(process.execPath, CLI, ...args), read: (file) => inside('cat', file).stdout };
  }

  test('an approval that cannot be saved is an error, and the server stays blocked', async () => {
    const here = project(SERVER);
    const settings = path.join(here.home, '.claude/settings.json');
    here.run(['enforce', '--yes', '--client', 'claude']);
    const { cli } = await spoiled(here, here.env.PRETRUST_HOME);

    const { status, stderr } = cli('allow', 's', '--digest', here.launch('s').digest);
    expect(stderr).toContain(`The decision could not be saved in ${here.env.PRETRUST_HOME}`);
    expect(stderr).toContain(cause);
    expect(status).toBe(3);
    expect(cli('guard', '--', 'echo', 'started')).toMatchObject({ status: 1, stdout: '' });
    expect(read(settings)).toContain('docs');

    // The control, on the sound disk.
    here.allow('s');
    expect(here.run(['guard', '--', 'echo', 'started']).stdout).toBe('started\n');
    expect(read(settings)).not.toContain('docs');
  });

  test('settings that cannot be written stay whole, and the server is not called blocked', async () => {
    const here = project(SERVER);
    const own = '{ "model": "mine" }\n';
    write(here.home, { '.claude/settings.json': own });
    const inside = await spoiled(here, path.join(here.home, '.claude'));
    const { status, stdout, stderr } = inside.cli('enforce', '--yes', '--client', 'claude');
    expect(stdout).toContain('Claude Code: not enforced');
    expect(stdout + stderr).toContain(cause);
    expect(status).toBe(3);
    expect(inside.read(path.join(here.home, '.claude/settings.json'))).toBe(own);
  });
});
