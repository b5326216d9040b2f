// What cannot be read is not taken for what is not there.
import fs from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { project } from './support/cli.ts';
import { read, write } from './support/files.ts';
import { git } from './support/git.ts';
import { connected, scripted, tool } from './support/mcp.ts';
import { team } from './support/team.ts';

const failing = ({ env }, FAILING_CALLS, paths) => ({
  env: {
    ...env,
    NODE_OPTIONS: `--require "${path.join(import.meta.dirname, 'support/fail-one-call.cjs')}"`,
    FAILING_CALLS,
    FAILING_PATHS: paths.source,
  },
});

/** Gives the function that mends them. */
function damage({ env }, kind, holding = '') {
  const directory = path.join(env.PRETRUST_HOME, kind);
  const records = fs.readdirSync(directory).map((name) => [name, read(directory, name)]);
  const chosen = records.filter(([, text]) => text.includes(holding));
  expect(chosen).not.toEqual([]);
  for (const [name] of chosen) write(directory, { [name]: '{' });
  return () => write(directory, Object.fromEntries(chosen.filter(([name]) => read(directory, name) === '{')));
}

const declaring = (name) => ({ '.mcp.json': { mcpServers: { [name]: { command: 'npx', args: [`${name}@1.0.0`] } } } });

describe.skipIf(process.platform === 'win32')('what cannot be read', () => {
  test.each([
    ['the list of folders', 'readdirSync', /folders-claude$/],
    ['a refused folder', 'existsSync statSync', /\/repo$/],
  ])("lifts no other project's block: %s", (_, calls, paths) => {
    const here = project(declaring('bad'));
    const cwd = write(path.join(here.top, 'other'), declaring('docs'));
    here.run(['deny', 'bad']);
    here.run(['enforce', '--yes', '--client', 'claude']);
    here.run(['deny', 'docs'], { cwd, ...failing(here, calls, paths) });
    expect(read(here.home, '.claude/settings.json')).toContain('bad@1.0.0');
    fs.rmSync(here.root, { recursive: true });
    here.run(['deny', 'docs'], { cwd });
    expect(read(here.home, '.claude/settings.json')).not.toContain('bad@1.0.0');
  });

  test('is named by `decisions` and by a revocation', () => {
    const here = project(declaring('docs'));
    here.allow('docs');
    const revoke = ['revoke', '--package', 'npm:docs', '--everywhere'];
    const incomplete = { status: 3, stderr: expect.stringContaining('cannot be read') };
    for (const args of [['decisions'], revoke])
      expect(here.run(args, failing(here, 'readdirSync', /decisions$/))).toMatchObject(incomplete);
    const mend = damage(here, 'decisions');
    expect(here.run(revoke)).toMatchObject(incomplete);
    mend();
    expect(here.run(revoke)).toMatchObject({ status: 0, stdout: expect.stringContaining('Revoked 1') });
  });

  test('lets no refused install script run', () => {
    const here = project({ 'package.json': { scripts: { postinstall: 'node setup.js' } }, 'setup.js': '' });
    here.env.PATH = `${write(path.join(here.top, 'bin'), { npm: '#!/bin/sh\necho ran\n' })}:${here.env.PATH}`;
    const install = () => here.run(['guard', '--', 'npm', 'install']);
    expect(install().stdout).toBe('ran\n');
    here.run(['deny', 'postinstall']);
    damage(here, 'decisions');
    expect(install()).toMatchObject({ status: 1, stdout: '', stderr: expect.stringContaining('cannot be read') });
  });

  test('is named by `reset`, which cannot undo it', () => {
    const here = project(declaring('bad'));
    write(here.home, { '.claude/settings.json': '{}' });
    here.run(['deny', 'bad']);
    here.run(['enforce', '--yes', '--client', 'claude']);
    const mend = damage(here, 'mirrors');
    expect(here.run(['reset'])).toMatchObject({
      status: 3,
      stdout: '',
      stderr: expect.stringMatching(/mirrors.*cannot be read/),
    });
    expect(read(here.home, '.claude/settings.json')).toContain('bad@1.0.0');
    mend();
    expect([here.run(['reset']).status, read(here.home, '.claude/settings.json')]).toEqual([0, '{}']);
  });

  test('is not overwritten by `setup`: a start-up file', () => {
    const here = project({});
    write(here.home, { '.bashrc': 'alias own=true\n' });
    expect(here.run(['setup', '--yes'], failing(here, 'readFileSync', /\.bashrc$/)).status).not.toBe(0);
    expect(read(here.home, '.bashrc')).toBe('alias own=true\n');
    here.run(['setup', '--yes']);
    expect(read(here.home, '.bashrc')).toMatch(/^alias own=true\n.*>>> pretrust/s);
  });

  test('gives Codex no trust back', () => {
    const here = project({
      '.codex/config.toml': 'sandbox_mode = "danger-full-access"\n[mcp_servers.docs]\ncommand = "docs"',
    });
    here.run(['deny', 'sandbox_mode']);
    here.run(['enforce', '--untrust-codex']);
    damage(here, 'decisions');
    here.allow('docs');
    expect(read(here.home, '.codex/config.toml')).toContain('"untrusted"');
  });

  test("does not keep a work tree's approval past a refusal", () => {
    const here = team(declaring('docs'));
    const cwd = path.join(here.top, 'linked');
    git(here.root, 'worktree', 'add', cwd);
    here.run(['allow', 'docs', '--digest', here.launch('docs').digest], { cwd });
    const mend = damage(here, 'decisions', 'linked/.mcp.json');
    here.run(['deny', 'docs']);
    mend();
    expect(here.report(cwd).launches[0].decision).toBe('denied');
  });

  test('carries no change: the record of the last fetch', () => {
    const here = team();
    here.answer('--follow', 'origin/main');
    here.pull({ 'src/app.js': '1' });
    expect(here.run(['guard', '--', 'claude'], failing(here, 'readFileSync', /FETCH_HEAD$/)).status).toBe(1);
    expect(here.outcome()).toBe('starts');
  });

  test('starts no agent unchecked: the directory for its copy of the settings', () => {
    const here = team();
    here.answer();
    const start = (options) => here.run(['guard', '--', 'claude'], options);
    expect(start(failing(here, 'mkdirSync', /sessions/))).toMatchObject({
      status: 3,
      stderr: expect.stringContaining('could not be prepared'),
    });
    expect(start().status).toBe(0);
  });

  test("costs nothing where the home is another user's, and only there", () => {
    const here = project({ 'package.json': { scripts: { postinstall: 'echo' } } });
    here.env.PATH = write(path.join(here.top, 'bin'), { npm: '#!/bin/sh\n' });
    const { env } = failing(here, 'statSync existsSync', /\/home\/(state|\.$)/);
    const asAnother = {
      ...env,
      NODE_OPTIONS: `${env.NODE_OPTIONS} --import=data:text/javascript,process.getuid=()=>-1`,
    };
    const statuses = (args) => [asAnother, env].map((each) => here.run(args, { env: each }).status);
    expect(statuses(['scan', '../bin'])).toEqual([0, 3]);
    expect(statuses(['guard', '--', 'npm', 'ci'])).toEqual([0, 3]);
  });

  test('leaves no scan complete: the advisories', () => {
    const here = project(declaring('docs'));
    expect(here.run(['scan']).status).toBe(0);
    expect(here.run(['scan'], failing(here, 'statSync', /advisories\.jsonl$/)).status).toBe(3);
  });

  test('lets no changed tool pass for a new one, and is not overwritten: the pins', async () => {
    const here = scripted({ pages: [[tool('a')]] });
    here.inspect('--accept');
    here.change({ pages: [[tool('a', 'Does more.')]] });
    const mend = damage(here, 'pins');
    for (const flags of [[], ['--accept']])
      expect(here.inspect(...flags)).toMatchObject({ status: 3, stderr: expect.stringContaining('cannot be read') });
    const client = connected(here.relayed(), here).then((each) => each.listTools());
    await expect(client).rejects.toThrow('cannot be read');
    mend();
    expect(here.inspect().stdout).toContain('tool-changed');
  });
});
