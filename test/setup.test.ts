// `setup`, `doctor` and the shell hook, in bash with a stand-in for the agent. test/e2e/setup.test.ts has the real ones.
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { CLI, project } from './support/cli.ts';
import { Link, read, TOKEN, write } from './support/files.ts';
import { snapshotOf, typing } from './support/shells.ts';
import { hooksRunning } from './support/team.ts';

const AGENT = '#!/bin/sh\necho "started $*"\n';

function laptop(files = {}) {
  const here = project(hooksRunning('true'));
  const { top, home, env } = here;
  write(home, files);
  write(top, { 'bin/claude': AGENT, 'other/claude': AGENT });
  fs.mkdirSync(path.join(top, 'node'));
  fs.symlinkSync(process.execPath, path.join(top, 'node/node'));
  Object.assign(env, { PATH: `${top}/bin:${top}/node:/usr/bin:/bin`, SHELL: '/bin/bash' });
  // A login shell takes its PATH from the system.
  fs.appendFileSync(path.join(home, '.profile'), `PATH=${env.PATH}\n`);
  const doctor = (more) => {
    const { status, stdout } = here.run(['doctor', '--format', 'json'], { env: { ...env, ...more } });
    const report = JSON.parse(stdout);
    return { status, report, stdout, claude: report.agents.find(({ name }) => name === 'claude') };
  };
  return {
    ...here,
    doctor,
    setUp: () => here.run(['setup', '--yes']),
    type: (...lines) => typing('/bin/bash', here, ...lines),
    append: (text, file = '.bashrc') => fs.appendFileSync(path.join(home, file), `${text}\n`),
  };
}

describe.skipIf(process.platform === 'win32')('setup', () => {
  test('asks once, protects new shells and scripts, and changes nothing the second time', () => {
    const { run, setUp, doctor, type, home, root, env } = laptop();
    expect([type('claude hi'), doctor().status]).toEqual([expect.stringContaining('started hi'), 1]);
    expect(run(['setup'], { input: 'n\n' })).toMatchObject({ status: 1, stdout: expect.stringContaining('~/.bashrc') });
    expect(doctor().status).toBe(1);

    expect(run(['setup'], { input: 'y\n' })).toMatchObject({
      status: 0,
      stdout: expect.stringContaining('claude: protected'),
    });
    expect(type('claude hi', 'sh -c "claude hi"').match(/started hi|claude was not started/g)).toEqual(
      Array(2).fill('claude was not started'),
    );
    expect(spawnSync('bash', ['-lc', 'claude hi'], { cwd: root, env }).status).toBe(1);
    const before = snapshotOf(home, false);
    expect(setUp()).toMatchObject({ status: 0, stdout: expect.stringMatching(/^There is nothing to change/) });
    expect(snapshotOf(home, false)).toEqual(before);
  });

  test('serves each machine that shares a start-up file', () => {
    const { setUp, run, home, top, env } = laptop();
    setUp();
    const alone = read(home, '.bashrc');
    expect(alone).not.toContain(top);
    const place = process.platform === 'darwin' ? '.local/state/pretrust' : 'Library/Application Support/Pretrust';
    const other = alone.replaceAll('/state/', `/${place}/`);
    write(home, { '.bashrc': other });
    setUp();
    expect(read(home, '.bashrc').match(/^if /gm)).toHaveLength(2);
    expect(setUp().stdout).toMatch(/^There is nothing to change/);
    expect(spawnSync('bash', ['-ic', 'command -v claude'], { env, encoding: 'utf8' }).stdout).toContain('shims');
    expect([run(['reset']).status, read(home, '.bashrc')]).toEqual([0, other]);
  });

  test('and reset leave a start-up file whole that the user has indented, put in a condition or linked', () => {
    const { setUp, run, home } = laptop();
    setUp();
    const block = read(home, '.bashrc').replace(/^(?=.)/gm, '  ');
    fs.rmSync(path.join(home, '.bashrc'));
    write(home, { 'dotfiles/rc': `if true; then # Mine.${block}fi\n`, '.bashrc': new Link('dotfiles/rc') });
    run(['reset']);
    expect(read(home, '.bashrc')).toBe('if true; then # Mine.\n:\nfi\n');
  });

  test.each([
    ['no start-up file', {}],
    ['no last line break', { '.bashrc': 'A=1' }],
    ['Latin-1 and CRLF', { '.bashrc': Buffer.from('# caf\xe9\r\n', 'latin1'), '.bash_profile': '. ~/.profile\n' }],
  ])('and reset leave the home as it was, with %s', (_, files) => {
    const { setUp, run, home } = laptop(files);
    const before = snapshotOf(home);
    expect(setUp().status).toBe(0);
    expect(snapshotOf(home)).not.toEqual(before);
    expect([run(['reset']).status, snapshotOf(home)]).toEqual([0, before]);
  });

  test('and reset leave the home as it was, at whichever write it is killed', () => {
    const { run, home, top, env } = laptop({ '.bashrc': 'A=1\n' });
    // The temporary file is complete, and has not replaced the real one.
    const killer = `const fs = require('fs'), { renameSync } = fs; let left = Number(process.env.WRITES);
      fs.renameSync = (from, to) => { if (!to.includes('/shims/') && left-- === 0) process.kill(process.pid, 9); renameSync(from, to); };`;
    const NODE_OPTIONS = `--require ${write(top, { 'killer.cjs': killer })}/killer.cjs`;
    const before = snapshotOf(home);
    const leftovers = [];
    for (let WRITES = 0; WRITES < 4; WRITES++) {
      expect(run(['setup', '--yes'], { env: { ...env, NODE_OPTIONS, WRITES } }).signal).toBe('SIGKILL');
      leftovers.push(...Object.keys(snapshotOf(home)).filter((file) => file.includes('.tmp-')));
      run(['reset']);
      expect(snapshotOf(home)).toEqual(before);
    }
    expect(leftovers).toHaveLength(2);
  });

  test("names a client's settings that it could not keep in step, before any refusal needs them", () => {
    const { setUp } = laptop({ '.claude/settings.json': '{"a": 1 "b": 2}' });
    expect(setUp()).toMatchObject({ status: 1, stdout: expect.stringMatching(/settings\.json.* not valid JSON/) });
  });

  test('reset keeps what the user has added since', () => {
    const { setUp, run, home, append } = laptop({ '.bashrc': 'A=1' });
    setUp();
    append('B=2');
    write(home, { '.bashrc': read(home, '.bashrc').replace('# <<<', 'INSIDE=1\n$&') });
    run(['reset']);
    expect(read(home, '.bashrc')).toBe('A=1\nINSIDE=1\nB=2\n');
  });

  test('reset takes the blocks out although their records are lost, and names only what it has changed', () => {
    const { run, setUp, home, env } = laptop({ '.bashrc': 'A=1\n', '.claude/CLAUDE.md': '' });
    setUp();
    fs.rmSync(path.join(env.PRETRUST_HOME, 'start-up-edits'), { recursive: true });
    expect(run(['reset'])).toMatchObject({ status: 0, stdout: expect.not.stringContaining('settings.json') });
    expect(fs.readFileSync(path.join(home, '.bashrc'), 'utf8')).toBe('A=1\n');
  });

  test("doctor is not misled by a warning of Node's, and sees a damaged record of a client's list", () => {
    const { setUp, doctor, top, env } = laptop({ '.claude/CLAUDE.md': '' });
    setUp();
    expect(doctor({ NODE_EXTRA_CA_CERTS: path.join(top, 'gone.pem') }).status).toBe(0);
    const records = path.join(env.PRETRUST_HOME, 'mirrors');
    for (const name of fs.readdirSync(records)) fs.writeFileSync(path.join(records, name), '{"ver');
    expect(doctor()).toMatchObject({ status: 1, claude: { reason: expect.stringContaining('cannot be read') } });
  });

  test('reset names the store from which the shells were set up, if that is another', () => {
    const { setUp, run, env, top } = laptop();
    setUp();
    const { status, stderr } = run(['reset'], { env: { ...env, PRETRUST_HOME: path.join(top, 'second') } });
    expect([status, stderr]).toEqual([3, expect.stringContaining(`PRETRUST_HOME=${env.PRETRUST_HOME}`)]);
  });

  test.each([
    ['generated', '# Generated by Nix. Do not edit.\n', 0o644],
    ['read-only', 'A=1\n', 0o444],
  ])('prints the line for a start-up file that is %s', (why, text, mode) => {
    const { setUp, doctor, home, append } = laptop({ '.bashrc': text });
    fs.chmodSync(path.join(home, '.bashrc'), mode);
    const { status, stdout } = setUp();
    const [, line] = new RegExp(`~/.bashrc is left alone, because it is ${why}.*\\n(.*)`).exec(stdout);
    expect([status, read(home, '.bashrc')]).toEqual([1, text]);
    fs.chmodSync(path.join(home, '.bashrc'), 0o644);
    append(line);
    expect(doctor().status).toBe(0);
  });
});

describe.skipIf(process.platform === 'win32')('after setup', () => {
  const onPath = (directory) => `PATH=${directory}:$PATH`;

  test.each([
    ['an alias to its path', ({ top }) => `alias claude='KEY=${TOKEN} ${top}/other/claude'`, /an alias/],
    ['an alias that runs it twice', ({ top }) => `alias claude='claude -v; ${top}/other/claude'`, /an alias/],
    ['an alias that adds a flag', () => `alias claude="claude --add-dir ~/notes --model 'a'"`],
    ['an alias of two lines', ({ top }) => `alias claude='claude -v\n${top}/other/claude'`, /an alias/],
    ['a function', ({ top }) => `claude() { ${top}/other/claude "$@"; }`, /a function/],
    ['a later PATH line', ({ top }) => onPath(`${top}/other`)],
    [
      'a later PATH line, and a prompt hook that replaces the others',
      ({ top }) => `${onPath(`${top}/other`)}; PROMPT_COMMAND=:`,
      /other\/claude/,
    ],
    [
      "another tool's prompt hook, which comes later",
      ({ top }) => `PROMPT_COMMAND+='; ${onPath(`${top}/other`)}'`,
      /other\/claude/,
    ],
    ['a shell that hands over to another program', () => 'exec true', /did not answer/],
  ])('with %s, the agent is guarded or doctor says why not', (_, line, cause) => {
    const here = laptop();
    here.setUp();
    here.append(line(here));
    const { status, claude, stdout } = here.doctor();
    expect([status, claude]).toMatchObject(
      cause ? [1, { protected: false, reason: expect.stringMatching(cause) }] : [0, { protected: true }],
    );
    expect(stdout).not.toContain(TOKEN);
    expect(here.type('claude hi').includes('claude was not started')).toBe(!cause);
    expect(
      here
        .run(['status'], { env: { ...here.env, PATH: `${here.env.PRETRUST_HOME}/shims:${here.env.PATH}` } })
        .stdout.includes('Guarded in this shell: claude'),
    ).toBe(!cause);
  });

  test.each([
    ['an alias that needs a terminal', 'if [ -t 1 ]; then alias claude=/bin/claude; fi', /an alias/],
    [
      'a later prompt hook that acts in some folders',
      'PROMPT_COMMAND+="; [ ! -f .nvmrc ] || PATH=/n:\\$PATH"',
      /not last/,
    ],
  ])('doctor sees %s', (_, line, cause) => {
    const { setUp, append, doctor } = laptop();
    setUp();
    append(line);
    expect(doctor().claude.reason).toMatch(cause);
  });

  test('a shell that only inherits PROMPT_COMMAND is not disturbed, and an agent is found behind a quoted tilde', () => {
    const { setUp, type, top, home } = laptop({ '.bashrc': 'export PROMPT_COMMAND=: PATH="~/own:$PATH"\n' });
    setUp();
    fs.renameSync(path.join(top, 'bin'), path.join(home, 'own'));
    const typed = type('cd', 'claude hi', 'bash --norc -i </dev/null');
    expect(typed).toContain('started hi');
    expect(typed).not.toContain('not found');
  });

  test('the shims come first again before each prompt, which sees the exit code as it was', () => {
    const { setUp, type, top, doctor, env } = laptop();
    setUp();
    expect(type(onPath(`${top}/other`), 'claude hi', '(exit 7)', 'echo code=$?')).toMatch(
      /claude was not started[^]*code=7/,
    );
    const displaced = `${top}/other:${env.PRETRUST_HOME}/shims:${env.PATH}`;
    expect(doctor({ PATH: displaced }).claude.reason).toMatch(/^in this shell/);
  });

  test("another tool's wrapper is guarded, and so is an agent that is installed later", () => {
    const { setUp, type, top, root, append, doctor } = laptop();
    setUp();
    write(top, { 'wrappers/claude': `#!/bin/sh\nexec ${top}/other/claude "$@"\n` });
    write(root, { '.gemini/settings.json': { mcpServers: { docs: { command: 'docs' } } } });
    append(onPath(`${top}/wrappers`));
    const typed = type('claude hi', `cp ${top}/other/claude ${top}/bin/gemini`, 'gemini hi');
    expect(typed.match(/started hi|\w+ was not started/g)).toEqual([
      'claude was not started',
      'gemini was not started',
    ]);
    expect(
      doctor()
        .report.agents.filter((agent) => agent.protected)
        .map(({ name }) => name),
    ).toEqual(expect.arrayContaining(['claude', 'gemini']));
  });

  test('the launcher outlives its Node and its Pretrust, takes neither from the folder, and otherwise starts nothing', () => {
    const { type, top, root, env, doctor } = laptop();
    const [old, fresh] = ['old', 'new'].map((name) => path.join(top, name));
    for (const copy of [old, fresh]) fs.cpSync(path.dirname(CLI), path.join(copy, 'cli'), { recursive: true });
    fs.copyFileSync(process.execPath, path.join(old, 'node'));
    spawnSync(path.join(old, 'node'), [path.join(old, 'cli/pretrust.cjs'), 'setup', '--yes'], { cwd: top, env });
    write(root, { 'bin/node': '#!/bin/sh\necho "the folder\'s" >&2; touch "$HOME/ran"\n' });
    fs.symlinkSync('node', path.join(root, 'bin/pretrust'));
    const typed = () => type(onPath(`${root}/bin`), 'claude hi');

    fs.rmSync(path.join(old, 'node'));
    expect([typed(), doctor().status]).toEqual([expect.stringContaining('claude was not started'), 0]);
    fs.rmSync(old, { recursive: true });
    expect(typed()).toMatch(/nothing was started, because Pretrust or a Node.*pretrust setup.*rm -r/);
    expect(doctor().claude.reason).toContain('its shim cannot start Pretrust');
    fs.symlinkSync(path.join(fresh, 'cli/pretrust.cjs'), path.join(top, 'bin/pretrust'));
    expect([typed(), doctor().status]).toEqual([expect.stringContaining('claude was not started'), 0]);
    expect(fs.existsSync(path.join(env.HOME, 'ran'))).toBe(false);
  });

  test('opening a shell starts no Node, and entering a folder that is undecided gives one hint', () => {
    const { setUp, type, top, root, append } = laptop();
    setUp();
    append(`export NODE_OPTIONS='--require ${write(top, { 'note.cjs': "console.log('Node started')" })}/note.cjs'`);
    expect(type('cd ..', 'cd bin')).not.toContain('Node started');
    const visits = () => type('cd ..', `cd ${root}`, 'cd ..', `cd ${root}`).match(/Node started|would start 1 launch/g);
    expect([visits(), visits()]).toEqual([['Node started', 'would start 1 launch'], ['Node started']]);
  });

  test("doctor reads a client's list back, and its JSON has counts from the log and nothing of a folder's", () => {
    const { setUp, run, root, home, doctor } = laptop();
    write(root, { '.mcp.json': { mcpServers: { private: { command: 'private-server' } } } });
    setUp();
    run(['deny', 'private']);
    run(['guard', '--', 'claude']);
    const { status, report, stdout } = doctor();
    expect([status, report.log]).toEqual([
      0,
      { refused: 2, stopped: 0, carried: 0, reasons: { 'you refused it': 1, 'it has not been reviewed': 1 } },
    ]);
    expect(stdout).not.toMatch(/private|repo\b/);
    write(home, { '.claude/settings.json': {} });
    expect(doctor().claude.reason).toBe("~/.claude/settings.json lacks some of Pretrust's entries");
    expect([setUp().status, doctor().status]).toEqual([0, 0]);
  });
});
