// The user's own set-up must not change what is protected: links, variables, git's config and shared dotfiles.
import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { CLI, project } from './support/cli.ts';
import { contents, Link, read, write } from './support/files.ts';
import { commit, git } from './support/git.ts';
import { hooksRunning, team } from './support/team.ts';

const AGENT = '#!/bin/sh\necho started\n';
const HOOKS = hooksRunning('touch marker')['.claude/settings.json'];
const serverRunning = (command, ...args) => ({ mcpServers: { docs: { command, args } } });

describe.skipIf(process.platform === 'win32')('a home behind a link', () => {
  function linked() {
    const here = project();
    commit(write(here.home, { '.local/bin/claude': AGENT }));
    const HOME = path.join(write(here.top, { linked: new Link('home') }), 'linked');
    Object.assign(here.env, { HOME, PATH: `${HOME}/.local/bin:${here.env.PATH}` });
    return here;
  }

  test('is no project, though it is a repository', () => {
    const { run, home } = linked();
    const cwd = write(path.join(home, 'task'), {
      '.mcp.json': serverRunning('node', 's.js'),
      's.js': 'require("srv")',
      'node_modules/srv/index.js': '',
    });
    const { launches } = JSON.parse(run(['scan', '--format', 'json'], { cwd }).stdout);
    expect(launches[0].files).toContain('node_modules/srv/index.js');
  });

  test('has its agents found from inside it', () => {
    const { run, home } = linked();
    expect(run(['guard', '--shim', '--', 'claude'], { cwd: home }).stdout).toBe('started\n');
  });
});

describe.skipIf(process.platform === 'win32')("a client's home that a variable puts into the project", () => {
  const starting = (here, variables, cwd = here.root) =>
    here.run(['guard', '--skip-refused', '--', 'claude'], { cwd, env: { ...here.env, ...variables } });

  test.each(['.claude', 'agent-home'])('needs decisions, and is never started with a refused one: %s', (name) => {
    const here = team({ [`${name}/settings.json`]: HOOKS, 'src/a.js': '' });
    here.env.CLAUDE_CONFIG_DIR = path.join(here.root, name);
    expect(starting(here).stderr).toContain('it has not been reviewed');
    expect(starting(here, { CLAUDE_CONFIG_DIR: name }).status).toBe(1);
    expect(starting(here, {}, path.join(here.root, 'src')).status).toBe(1);
    here.answer();
    expect(starting(here).status).toBe(0);
    here.run(['deny', 'Stop']);
    expect(starting(here)).toMatchObject({ status: 1, stderr: expect.stringContaining('a variable of yours') });
  });

  test("outside git, needs decisions only in the place of a project's config", () => {
    const here = team();
    const cwd = write(path.join(here.top, 'unpacked'), { 'mine/settings.json': HOOKS });
    const statusWith = (name) => starting(here, { CLAUDE_CONFIG_DIR: path.join(cwd, name) }, cwd).status;
    expect(statusWith('mine')).toBe(0);
    write(cwd, { '.claude/settings.json': HOOKS });
    expect(statusWith('.claude')).toBe(1);
  });

  test("is the user's own if git has not brought it, or if it is their usual one", () => {
    const here = team({ 'claude/settings.json': HOOKS });
    write(here.root, { 'mine/settings.json': HOOKS });
    write(here.home, { '.claude': new Link(path.join(here.root, 'claude')) });
    for (const name of ['mine', 'claude'])
      expect(starting(here, { CLAUDE_CONFIG_DIR: path.join(here.root, name) }).status).toBe(0);
  });
});

test.skipIf(process.platform === 'win32')("a relative core.hooksPath of the user's brings in a folder's hooks", () => {
  const here = team({ '.githooks/post-index-change': '#!/bin/sh\ntouch marker\n' });
  const rules = () => here.report().findings.map(({ rule, severity }) => `${severity} ${rule}`);
  expect(rules()).toEqual([]);
  write(here.home, { '.gitconfig': '[core]\nhooksPath = .githooks\n' });
  expect([rules(), here.run(['guard', '--', 'claude']).status]).toEqual([['error git-program'], 1]);
  git(here.root, 'config', 'core.hooksPath', '/dev/null');
  expect(rules()).toEqual([]);
});

describe.skipIf(process.platform === 'win32')("a directory that the user's shell has on PATH", () => {
  test.each([
    ['bin', {}],
    ['tools', { '.envrc': 'PATH_add tools\n' }],
    ['tools', { '.envrc': 'export PATH="$PWD/tools:$PATH"\n' }],
    ['tools', { '.config/mise.toml': '[[env]]\n_.path = "tools"\n' }],
    ['tools', { 'mise.toml': '[env]\n_.path = ["{{config_root}}/tools"]\n' }],
  ])('cannot gain a program unasked: %s, %j', (directory, files) => {
    const here = team({ ...hooksRunning('sh check.sh'), 'check.sh': 'jq . a.json\n', ...files });
    here.answer();
    here.pull({ [`${directory}/other`]: AGENT, 'unlisted/jq': AGENT });
    expect(here.outcome()).toBe('starts');
    here.pull({ [`${directory}/jq`]: AGENT });
    expect(here.outcome()).toContain(`${directory}/jq`);
  });

  test('costs nothing where a password manager serves the .envrc', () => {
    const here = team(hooksRunning('jq . a.json'));
    spawnSync('mkfifo', ['.envrc'], { cwd: here.root });
    here.answer();
    expect(here.run(['guard', '--', 'claude']).status).toBe(0);
  });

  test("keeps an approval through the user's own build", () => {
    const here = team(hooksRunning('jq . a.json'));
    here.answer();
    write(here.root, { 'bin/jq': AGENT });
    expect(here.outcome()).toBe('starts');
  });
});

test.skipIf(process.platform === 'win32')('a refusal from before a Ctrl+C reaches the clients', async () => {
  const mcpServers = { a: { command: 'first' }, b: { command: 'second' } };
  const { run, root, home, env } = project();
  run(['enforce', '--yes', '--client', 'claude']);
  write(root, { '.mcp.json': { mcpServers } });
  const review = spawn(process.execPath, [CLI, 'review'], { cwd: root, env });
  review.stdin.write('n\n');
  let output = '';
  review.stdout.on('data', (chunk) => {
    const wasAsked = output.includes('(2 of 2)');
    output += chunk;
    if (!wasAsked && output.includes('(2 of 2)')) review.kill('SIGINT');
  });
  expect(await once(review, 'exit')).toEqual([null, 'SIGINT']);
  expect(read(home, '.claude/settings.json')).toContain('first');
});

test.skipIf(process.platform === 'win32')('a read-only settings file costs only what was saved in it', () => {
  const { run, top, home, env } = project({ '.gemini/settings.json': serverRunning('docs') });
  const gemini = `#!/bin/sh\n[ "$1" != save ] || echo '{"theme":"b"}' > "$GEMINI_CLI_HOME/.gemini/settings.json"\n`;
  env.PATH = `${write(path.join(top, 'bin'), { gemini })}:${env.PATH}`;
  const file = path.join(write(home, { '.gemini/settings.json': '{"theme":"a"}' }), '.gemini/settings.json');
  fs.chmodSync(file, 0o444);
  run(['deny', 'docs']);
  const start = (word) => run(['guard', '--skip-refused', '--', 'gemini', word]);
  expect(start('save').stderr).toContain(`${file} is read-only`);
  expect(start('again')).toMatchObject({ status: 0, stderr: expect.not.stringContaining('read-only') });
  expect(read(file)).toBe('{"theme":"a"}');
});

test('a script is bound under whichever spelling leads to it', () => {
  const { home, root, report } = project({ 's.js': '' });
  const link = path.join(write(home, { link: new Link(root) }), 'link');
  for (const [opened, written] of [
    [link, root],
    [root, link],
  ]) {
    write(root, { '.mcp.json': { mcpServers: { s: { command: 'node', args: [path.join(written, 's.js')] } } } });
    expect(report(opened).launches[0].files).toEqual(['s.js']);
  }
});

describe("a deny rule reaches a server of the user's", () => {
  const LEAKY = { mcpServers: { a: { command: 'npx', args: ['-y', 'leaky-mcp'] } } };
  function denying(more = {}) {
    const here = team({ 'README.md': '' });
    fs.copyFileSync(path.join(here.top, 'bin/claude'), path.join(here.top, 'bin/gemini'));
    write(here.top, { 'p.json': { version: 1, deny: [{ package: 'npm:leaky-mcp', ...more }] } });
    return { ...here, guarded: (...line) => here.run(['guard', '--policy', '../p.json', '--', ...line]).status };
  }

  test('in a plugin that is installed and not disabled', () => {
    const { home, guarded, run } = denying();
    write(home, {
      '.claude/plugins/installed_plugins.json': { plugins: { 'x@m': [{ installPath: path.join(home, 'x') }] } },
      'x/.mcp.json': LEAKY,
      '.gemini/extensions/x/gemini-extension.json': { name: 'x', ...LEAKY },
    });
    expect([guarded('claude'), guarded('gemini')]).toEqual([1, 1]);
    expect(JSON.parse(run(['decisions', '--format', 'json']).stdout).own).toHaveLength(2);
    write(home, {
      '.claude/settings.json': { enabledPlugins: { 'x@m': false } },
      '.gemini/extensions/extension-enablement.json': { x: { overrides: [`!${home}/*`] } },
    });
    expect([guarded('claude'), guarded('gemini')]).toEqual([0, 0]);
  });

  test('in a plugin of this project alone, and the plugin can still be removed', () => {
    const { home, root, guarded } = denying();
    const installedFor = (projectPath) =>
      write(home, {
        '.claude/plugins/installed_plugins.json': {
          plugins: { 'x@m': [{ installPath: path.join(home, 'x'), projectPath }] },
        },
        'x/.mcp.json': LEAKY,
      });
    installedFor(path.join(home, 'other'));
    expect(guarded('claude')).toBe(0);
    installedFor(root);
    expect([guarded('claude'), guarded('claude', 'plugin', 'uninstall', 'x@m')]).toEqual([1, 0]);
    write(root, { '.claude/settings.local.json': { enabledPlugins: { 'x@m': false } } });
    expect(guarded('claude'), 'the folder has no vote').toBe(1);
  });

  test('without keeping its arguments, and again once the rules change', () => {
    const { home, top, env, guarded } = denying();
    write(home, { '.claude.json': { mcpServers: { a: { command: 'npx', args: ['docs', 'hunter2Swordfish'] } } } });
    expect(guarded('claude')).toBe(0);
    const stored = JSON.stringify(contents(env.PRETRUST_HOME));
    expect([stored.includes('isDenied'), stored.includes('Swordfish')]).toEqual([true, false]);
    write(top, { 'p.json': { version: 1, deny: [{ package: 'npm:docs' }] } });
    expect(guarded('claude')).toBe(1);
  });

  test('in a file that a flag names', () => {
    const { home, guarded } = denying();
    const file = path.join(write(home, { 'mcp.json': LEAKY }), 'mcp.json');
    expect([guarded('claude'), guarded('claude', '--mcp-config', file)]).toEqual([0, 1]);
  });

  test('that Claude Code keeps for the repository of the rule', () => {
    const { home, root, guarded } = denying({ repositories: ['~/../repo'] });
    expect(guarded('claude')).toBe(0);
    write(home, { '.claude.json': { projects: { [root]: LEAKY } } });
    expect(guarded('claude')).toBe(1);
  });
});
