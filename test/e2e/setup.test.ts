// `setup` from the packed package, in a new home, with real shells, Claude Code, fnm and an editor.
import { execFileSync, spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { beforeAll, expect, test } from 'vitest';
import { agent } from '../../scripts/tools/agents.mjs';
import { codeServer, fish, fnm, node24, zsh } from '../../scripts/tools/programs.mjs';
import { project } from '../support/cli.ts';
import { read, write } from '../support/files.ts';
import { CLIENTS, hooksOn } from '../support/sessions.ts';
import { snapshotOf } from '../support/shells.ts';

const REPOSITORY = path.join(import.meta.dirname, '..', '..');
const SHELLS = ['bash', 'zsh', 'fish'];

beforeAll(() => void [agent('claude'), zsh(), fish(), fnm(), codeServer()]);

/** It packs a copy, because to pack the checkout would rebuild what other tests are using. */
function install(top) {
  const { scripts: _, ...manifest } = JSON.parse(read(REPOSITORY, 'package.json'));
  const source = write(path.join(top, 'source'), { 'package.json': manifest });
  for (const part of manifest.files)
    fs.cpSync(path.join(REPOSITORY, part), path.join(source, part), { recursive: true });
  const npm = (...args) => execFileSync('npm', args, { cwd: source, encoding: 'utf8', stdio: 'pipe' }).trim();
  npm('install', '--global', '--prefix', top, `./${npm('pack', '--silent')}`);
}

function laptop() {
  const here = project({ '.claude/settings.json': { hooks: hooksOn('SessionStart', 'touch ../ran') } });
  const { top, root, home } = here;
  install(top);
  const link = (programs, directory = path.join(top, 'bin')) => {
    fs.mkdirSync(directory, { recursive: true });
    for (const [name, target] of Object.entries(programs)) fs.symlinkSync(target, path.join(directory, name));
  };
  link({ node: process.execPath, claude: agent('claude'), zsh: zsh(), fish: fish(), fnm: fnm() });
  const env = {
    ...here.env,
    ...CLIENTS.claude.env,
    PATH: `${top}/bin:/usr/bin:/bin`,
    SHELL: '/bin/bash',
    TERM: 'dumb',
  };
  write(home, { '.profile': `PATH=${env.PATH}\n` });

  /** Whether the folder's hook runs when these lines, and then the agent's name, are typed into a new terminal. */
  function runsHook(shell, ...lines) {
    fs.rmSync(path.join(top, 'ran'), { force: true });
    const isolate = ['--map-root-user', '--net', '--pid', '--mount-proc', '--kill-child'];
    const model = [process.execPath, path.join(REPOSITORY, 'test/support/mock-model.mjs')];
    const { stdout } = spawnSync('unshare', [...isolate, ...model, 'script', '-qc', shell, '/dev/null'], {
      cwd: root,
      env,
      input: [...lines, 'claude -p hi </dev/null; exit', ''].join('\n'),
      encoding: 'utf8',
      timeout: 60_000,
      killSignal: 'SIGKILL',
    });
    expect(stdout).toMatch(/Finished\.|claude was not started/);
    return fs.existsSync(path.join(top, 'ran'));
  }
  const pretrust = (...args) => spawnSync(path.join(top, 'bin/pretrust'), args, { cwd: home, env, encoding: 'utf8' });
  return { ...here, env, link, runsHook, pretrust };
}

test('after setup, Claude Code runs nothing of a new repository in any shell, also after `fnm use`', {
  timeout: 400_000,
}, () => {
  const { top, home, link, runsHook, pretrust } = laptop();
  const before = snapshotOf(home);
  expect(pretrust('setup', '--yes')).toMatchObject({ status: 0, stderr: '' });
  expect([pretrust('reset').status, snapshotOf(home)]).toEqual([0, before]);
  write(home, {
    '.zshenv': 'ZDOTDIR=$HOME/zsh\n',
    'zsh/.zshrc': 'setopt err_return\n',
    'zsh/.zlogin': `PATH=${top}/bin:$PATH\n`,
    '.config/fish/config.fish': "status is-interactive; or exit\nabbr -a claude 'claude --model a'\n",
  });
  expect(SHELLS.map((shell) => runsHook(shell))).toEqual([true, true, true]);

  expect(pretrust('setup', '--yes').stdout).toContain('claude: protected');
  expect(SHELLS.map((shell) => runsHook(shell))).toEqual([false, false, false]);
  expect(pretrust('doctor').status).toBe(0);

  link({ node: node24(), claude: agent('claude') }, path.join(top, 'fnm/node-versions/v24.0.0/installation/bin'));
  const manager = (shell) => {
    const printEnv = `fnm env --shell ${shell} --fnm-dir ${top}/fnm`;
    return [shell === 'fish' ? `${printEnv} | source` : `eval "$(${printEnv})"`, 'fnm use 24'];
  };
  expect(SHELLS.map((shell) => runsHook(shell, ...manager(shell)))).toEqual([false, false, false]);
  // The control: with no prompt in between, fnm's own Claude Code comes first.
  expect(runsHook('bash', `${manager('bash').join('; ')}; claude -p hi </dev/null; exit`)).toBe(true);

  for (const [shell, file, line] of [
    ['zsh', 'zsh/.zshrc', `alias claude=${agent('claude')}`],
    ['fish', '.config/fish/config.fish', `alias claude ${agent('claude')}`],
  ]) {
    const text = read(home, file);
    write(home, { [file]: `${text}${line}\n` });
    expect(runsHook(shell)).toBe(true);
    expect(pretrust('doctor')).toMatchObject({
      status: 1,
      stdout: expect.stringMatching(`with ${shell} its name is (an alias|a function)`),
    });
    write(home, { [file]: text });
  }
});

test("setup installs the extension through the editor's command, and reset takes it out", { timeout: 400_000 }, () => {
  const { top, pretrust } = laptop();
  const { node, entry } = codeServer();
  const places = `--config ${top}/config.yaml --user-data-dir ${top}/data --extensions-dir ${top}/extensions`;
  write(top, { 'bin/code': `#!/bin/sh\nEXTENSIONS_GALLERY='{}' exec ${node} ${entry} ${places} "$@"\n` });
  const editor = () => pretrust('doctor').stdout.match(/^code: .*/m)[0];
  expect(editor()).toContain('it does not have the extension');
  expect(pretrust('setup', '--yes')).toMatchObject({ status: 0, stdout: expect.stringContaining('code: protected') });
  expect(pretrust('setup').stdout).toMatch(/^There is nothing to change/);
  expect([pretrust('reset').status, editor()]).toEqual([0, expect.stringContaining('it does not have the extension')]);
});

test('a ZDOTDIR that ~/.zshenv exports does not hide that file from setup', () => {
  const here = project();
  const { top, home, root } = here;
  write(top, { 'bin/claude': '#!/bin/sh\n' });
  write(home, { '.zshenv': 'export ZDOTDIR=$HOME/zsh\n', 'zsh/.zshrc': '' });
  const env = { ...here.env, PATH: `${top}/bin:${path.dirname(zsh())}:/usr/bin:/bin`, SHELL: zsh() };
  const inherited = { ...env, ZDOTDIR: path.join(home, 'zsh') };
  const found = () =>
    [env, inherited].map((each) =>
      execFileSync(zsh(), ['-c', 'whence -p claude'], { cwd: root, env: each }).includes('/shims/'),
    );
  expect(found()).toEqual([false, false]);
  here.run(['setup', '--yes'], { env: inherited });
  expect(found()).toEqual([true, true]);
});
