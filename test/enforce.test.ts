import { spawn } from 'node:child_process';
import { createHash } from 'node:crypto';
import { once } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import { parse } from 'jsonc-parser';
import { describe, expect, test } from 'vitest';
import { CLI, project } from './support/cli.ts';
import { contents, GIT_DIRECTORY, Link, PIPE_TO_SHELL, read, TOKEN, write } from './support/files.ts';

const command = (name) => ({ command: 'node', args: [`${name}.js`] });
const declaring = (mcpServers) => ({ '.mcp.json': { mcpServers }, '.gemini/settings.json': { mcpServers } });
const ALL = ['enforce', '--yes', '--client', 'claude', 'gemini', 'qwen', 'copilot'];
const usersFiles = (home) =>
  Object.fromEntries(Object.entries(contents(home)).filter(([file]) => !file.startsWith('state')));

function lists(home) {
  const settings = (client) => parse(read(home, `.${client}/settings.json`)) ?? {};
  return {
    claude: settings('claude').deniedMcpServers,
    gemini: settings('gemini').mcp?.excluded,
    copilot: settings('copilot').disabledMcpServers,
  };
}

describe('enforce', () => {
  test('touches no client without consent, and asks once', () => {
    const { run, home } = project(declaring({ docs: command('a') }));
    write(home, { '.claude/.keep': '', '.gemini/.keep': '' });
    const env = { PATH: '', HOME: home, PRETRUST_HOME: path.join(home, 'state') };
    expect(run(['deny', 'docs'], { env }).stdout).toMatch(
      /Claude Code: not enforced, because you have not let Pretrust[^]*"pretrust enforce" writes/,
    );
    expect(run(['enforce'], { env, input: 'y\nn\n' }).stdout.match(/Let Pretrust edit/g)).toHaveLength(2);
    expect(lists(home)).toEqual({ claude: [{ serverCommand: ['node', 'a.js'] }] });
    expect(run(['enforce'], { env }).stdout).not.toContain('Let Pretrust edit');
  });

  test('an undecided server is blocked by command, and only a refused one by name', () => {
    const { run, home, allow } = project(declaring({ docs: command('a') }));
    run(ALL);
    expect(lists(home)).toEqual({ claude: [{ serverCommand: ['node', 'a.js'] }] });
    expect(run(['deny', 'docs']).stdout).toContain('Gemini CLI: blocked (by name, in every project)');
    expect(lists(home)).toMatchObject({ gemini: ['docs'], copilot: ['docs'] });
    run(['revoke', 'docs']);
    allow('docs');
    expect(usersFiles(home)).toEqual({ '.keep': '' });
  });

  test('revoking a refusal lifts its block though the server is no longer declared', () => {
    const { run, home, root } = project(declaring({ docs: command('a') }));
    run(ALL);
    run(['deny', 'docs']);
    expect(lists(home).gemini).toEqual(['docs']);
    write(root, declaring({}));
    run(['revoke', 'docs']);
    expect(lists(home).gemini).toBeUndefined();
  });

  test('no secret goes into a list', () => {
    const { run, home } = project(declaring({ docs: { command: 'docs', args: ['--key', TOKEN] } }));
    run(['deny', 'docs']);
    run(ALL);
    expect(lists(home).claude).toEqual([{ serverName: 'docs' }]);
    expect(JSON.stringify(contents(home))).not.toContain(TOKEN);
  });

  test("invariant 5: a wildcard, a name of the user's own and one allowed elsewhere are not written, and are called not enforced", () => {
    const { run, home, top } = project(declaring({ 'a*': command('a'), own: command('b'), team: command('c') }));
    write(home, { '.gemini/settings.json': { mcpServers: { own: command('mine') } } });
    const cwd = write(path.join(top, 'team'), { '.gemini/settings.json': { mcpServers: { team: command('d') } } });
    run(['review'], { cwd, input: 'y\n' });
    run(ALL);
    for (const name of ['a*', 'own', 'team'])
      expect(run(['deny', name]).stdout).toMatch(
        /Gemini CLI: not enforced, because (the name would be read as a pattern|you own or have allowed)/,
      );
    expect(lists(home).gemini).toBeUndefined();
  });

  test("the user's own entry stays, and a file that its client would reject is left alone", () => {
    const { run, home, allow } = project(declaring({ docs: command('a') }));
    const own = { '.gemini/settings.json': '{"mcp": {"excluded": ["docs"]}}', '.claude/settings.json': '{ // mine\n}' };
    write(home, own);
    run(['deny', 'docs']);
    expect(run(ALL)).toMatchObject({
      status: 3,
      stdout: expect.stringMatching(/Claude Code: not enforced.*rejects a file with comments/),
    });
    allow('docs');
    run(['reset']);
    expect(usersFiles(home)).toEqual({ '.keep': '', ...own });
  });

  test("a refused hook is switched off in Codex's settings, and all that Codex writes there stays", () => {
    const hooks = ['a', 'b'].map((command) => ({ hooks: [{ type: 'command', command }] }));
    const { root, home, run } = project({ '.codex/hooks.json': { hooks: { Stop: hooks } } });
    const [first, second] = [0, 1].map(
      (at) => `[hooks.state.${JSON.stringify(path.join(root, `.codex/hooks.json:stop:${at}:0`))}]`,
    );
    const before = `# Mine.\r\n${first}\r\ntrusted_hash = "a"\r\n`;
    write(home, { '.codex/config.toml': before });
    run(['enforce', '--yes', '--client', 'codex']);
    expect(run(['deny', 'Stop']).stdout.match(/Codex: blocked \(by position/g)).toHaveLength(2);
    run(['reset']);
    expect(read(home, '.codex/config.toml')).toBe(before);

    run(['enforce', '--yes', '--client', 'codex']);
    fs.appendFileSync(path.join(home, '.codex/config.toml'), 'trusted_hash = "b"\n');
    run(['reset']);
    expect(read(home, '.codex/config.toml')).toBe(`${before}\n${second} # Pretrust\ntrusted_hash = "b"\n`);
  });

  test("reset joins no two lines of Codex's settings, when they had no last line break and have grown since", () => {
    const hooks = ['a', 'b'].map((command) => ({ hooks: [{ type: 'command', command }] }));
    const { home, run } = project({ '.codex/hooks.json': { hooks: { Stop: hooks } } });
    const added = '[mcp_servers.a]\ncommand = "a"\n';
    write(home, { '.codex/config.toml': 'model = "x"' });
    run(['enforce', '--yes', '--client', 'codex']);
    expect(run(['deny', 'Stop']).stdout.match(/Codex: blocked/g)).toHaveLength(2);
    fs.appendFileSync(path.join(home, '.codex/config.toml'), added);
    run(['reset']);
    expect(read(home, '.codex/config.toml').replace(/\n+/g, '\n')).toBe(`model = "x"\n${added}`);
  });

  test("Gemini CLI's list gets no hook that the user has too, and none with a secret", () => {
    const stop = (...commands) => ({
      hooks: { AfterAgent: [{ hooks: commands.map((command) => ({ type: 'command', command })) }] },
    });
    const { home, run } = project({
      '.gemini/settings.json': stop('theirs', 'shared', `send ghp_${'a1B2'.repeat(9)}`),
    });
    write(home, { '.gemini/settings.json': stop('shared') });
    run(['enforce', '--yes', '--client', 'gemini']);
    run(['deny', 'AfterAgent']);
    expect(JSON.parse(read(home, '.gemini/settings.json')).hooksConfig).toEqual({ disabled: ['theirs'] });
  });

  test('Codex is untrusted only on request, and reset takes the entry out again', () => {
    const { run, home, root } = project({ '.codex/config.toml': '[mcp_servers.docs]\ncommand = "a"' });
    write(home, { '.codex/config.toml': 'model = "x"' });
    run(['deny', 'docs']);
    expect(run(ALL).stdout).toContain('--untrust-codex');
    expect(read(home, '.codex/config.toml')).toBe('model = "x"');
    run(['enforce', '--untrust-codex']);
    expect(read(home, '.codex/config.toml')).toContain(`[projects."${root}"]\ntrust_level = "untrusted"`);
    run(['reset']);
    expect(read(home, '.codex/config.toml')).toBe('model = "x"');
  });

  test("reset keeps the line break before a table that the user has put after Pretrust's", () => {
    const { run, home } = project({ '.codex/config.toml': '[mcp_servers.docs]\ncommand = "a"' });
    write(home, { '.codex/config.toml': 'model = "x"' });
    run(['enforce', '--untrust-codex']);
    fs.appendFileSync(path.join(home, '.codex/config.toml'), '[tools]\n');
    run(['reset']);
    expect(read(home, '.codex/config.toml')).toBe('model = "x"\n[tools]\n');
  });

  test('a settings file stays a link, also when it is new or ends up empty', () => {
    const { run, home } = project(declaring({ docs: command('a') }));
    write(home, { '.claude/settings.json': new Link('../dotfiles/claude.json'), 'dotfiles/.keep': '' });
    run(ALL);
    expect(read(home, 'dotfiles/claude.json')).toContain('a.js');
    run(['reset']);
    expect([read(home, '.claude/settings.json'), read(home, 'dotfiles/claude.json')]).toEqual(['{}\n', '{}\n']);
  });

  test("a refusal from one config directory spares the user's own server in the other", () => {
    const { run, home, env } = project(declaring({ docs: command('a'), other: command('b') }));
    write(home, { '.work/.claude.json': { mcpServers: { mine: command('a') } } });
    run(ALL);
    run(ALL, { env: { ...env, CLAUDE_CONFIG_DIR: path.join(home, '.work') } });
    run(['deny', 'docs']);
    expect(['a.js', 'b.js'].map((file) => read(home, '.work/settings.json').includes(file))).toEqual([false, true]);
  });

  test("a second config directory of Claude Code's gets the entries too, and reset takes them out of both", () => {
    const { run, home, env } = project(declaring({ docs: command('a') }));
    const work = { env: { ...env, CLAUDE_CONFIG_DIR: path.join(home, '.work') } };
    const blocks = () => ['.claude', '.work'].map((name) => read(home, name, 'settings.json').includes('a.js'));
    run(ALL);
    run(ALL, work);
    expect(blocks()).toEqual([true, true]);
    run(['reset']);
    expect(blocks()).toEqual([false, false]);
  });

  const CODEX = {
    '.codex/config.toml': '[mcp_servers.docs]\ncommand = "a"',
    '.codex/hooks.json': { hooks: { Stop: [{ hooks: [{ command: 'touch marker' }] }] } },
  };

  test('Codex stays untrusted while a hook is refused, though its server is allowed', () => {
    const { run, home, allow } = project(CODEX);
    allow('docs');
    run(['deny', 'Stop']);
    expect(run(['enforce', '--untrust-codex']).stdout).toContain('Codex does not trust');
    allow('docs');
    expect(read(home, '.codex/config.toml')).toContain('"untrusted"');
    allow('Stop');
    expect(read(home, '.codex/config.toml')).toBe('');
  });

  test('Codex is untrusted on request even when everything is allowed, until reset', () => {
    const { run, home, allow } = project(CODEX);
    for (const name of ['docs', 'Stop']) allow(name);
    run(['enforce', '--untrust-codex']);
    expect(read(home, '.codex/config.toml')).toContain('"untrusted"');
    run(['reset']);
    expect(read(home, '.codex/config.toml')).toBe('');
  });

  test('Codex is not called untrusted where an entry for a subfolder wins', () => {
    const { run, home, root } = project({ ...GIT_DIRECTORY, 'api/.codex/config.toml': CODEX['.codex/config.toml'] });
    write(home, {
      '.codex/config.toml': `[projects.${JSON.stringify(path.join(root, 'api'))}]\ntrust_level = "trusted"\n`,
    });
    expect(run(['enforce', 'api', '--untrust-codex'])).toMatchObject({
      status: 3,
      stdout: expect.not.stringContaining('does not trust'),
      stderr: expect.stringContaining('still trusts'),
    });
  });

  function truncateRecords({ env }, kind) {
    const directory = path.join(env.PRETRUST_HOME, kind);
    for (const name of fs.readdirSync(directory)) fs.truncateSync(path.join(directory, name), 20);
  }

  test.each(['decisions', 'folders-gemini'])(
    'a truncated record in %s lifts no block, and an approval still does',
    (kind) => {
      const here = project(declaring({ docs: command('a') }));
      here.run(['deny', 'docs']);
      here.run(ALL);
      truncateRecords(here, kind);
      here.run(['deny', 'other'], { cwd: write(path.join(here.top, 'other'), declaring({ other: command('b') })) });
      expect(lists(here.home).gemini.toSorted()).toEqual(['docs', 'other']);
      here.allow('docs');
      expect(lists(here.home).gemini).toEqual(['other']);
    },
  );

  test('a truncated approval does not become a block by name', () => {
    const here = project(declaring({ docs: command('a') }));
    here.allow('docs');
    truncateRecords(here, 'decisions');
    here.run(ALL);
    expect(lists(here.home)).toEqual({ claude: [{ serverCommand: ['node', 'a.js'] }] });
  });
});

describe('many writers', () => {
  const NAMES = Array.from({ length: 20 }, (_, index) => `s${index}`);

  /** Also registers an editor, as the extension does. */
  function crowded() {
    const made = project(declaring(Object.fromEntries(NAMES.map((name) => [name, command(name)]))));
    const settingsFile = path.join(write(made.home, { 'editor/settings.json': '{}' }), 'editor/settings.json');
    const name = `${createHash('sha256').update(settingsFile).digest('hex')}.json`;
    write(made.env.PRETRUST_HOME, {
      [`editors/${name}`]: { version: 1, settingsFile, extensionsFolder: '/', paused: false },
    });
    made.run(ALL);
    const start = (args, before = []) =>
      spawn(process.execPath, [...before, CLI, ...args], { cwd: made.root, env: made.env, stdio: 'ignore' });
    return { ...made, start, editor: () => parse(read(settingsFile))['chat.mcp.deniedServers'] };
  }

  test('twenty processes that record decisions and blocks at once lose none', async () => {
    const { start, report, home, editor } = crowded();
    const { launches } = report();
    const refused = NAMES.filter((_, index) => index % 2 === 0);
    const digestOf = (name) => launches.find((launch) => launch.name === name).digest;
    const children = NAMES.map((name) =>
      start(refused.includes(name) ? ['deny', name] : ['allow', name, '--digest', digestOf(name)]),
    );
    expect(await Promise.all(children.map(async (child) => (await once(child, 'exit'))[0]))).toEqual(
      NAMES.map(() => 0),
    );

    for (const { name, decision } of report().launches)
      expect(decision).toBe(refused.includes(name) ? 'denied' : 'allowed');
    const scripts = (entries) => entries.map(({ serverCommand }) => serverCommand[1].replace('.js', '')).toSorted();
    expect([lists(home).gemini.toSorted(), scripts(lists(home).claude), scripts(editor())]).toEqual(
      Array(3).fill(refused.toSorted()),
    );
  });

  // Windows does not say which signal ended a process.
  test.skipIf(process.platform === 'win32')(
    'a kill in the middle of any write leaves every file readable, and every entry with its owner',
    async () => {
      const { start, home, run, top } = crowded();
      // Writes half of the Nth file, then dies.
      write(top, {
        'kill.cjs': `const fs = require('node:fs'), { writeFileSync } = fs; let left = Number(process.argv.pop());
        fs.writeFileSync = (file, data, ...rest) => {
          if (--left === 0) { writeFileSync(file, data.slice(0, data.length >> 1)); process.kill(process.pid, 'SIGKILL'); }
          return writeFileSync(file, data, ...rest);
        };`,
      });
      let kills = 0;
      for (let signal = 'SIGKILL'; signal; kills++) {
        [, signal] = await once(
          start(['deny', NAMES[kills], String(kills + 1)], ['--require', path.join(top, 'kill.cjs')]),
          'exit',
        );
        for (const [file, text] of Object.entries(contents(home)))
          if (file.endsWith('.json')) expect(() => JSON.parse(text), file).not.toThrow();
        // A dead process's lock goes stale after ten seconds. Age it instead of waiting.
        for (const entry of fs.readdirSync(home, { recursive: true }))
          if (entry.endsWith('.lock')) fs.utimesSync(path.join(home, entry), 0, 0);
      }
      expect(kills).toBeGreaterThan(5);
      expect(run(['reset']).status).toBe(0);
      expect(Object.entries(usersFiles(home)).filter(([file]) => file.endsWith('.json'))).toEqual([
        ['editor/settings.json', '{}'],
      ]);
    },
  );
});

describe('asking again', () => {
  test('a change is shown as a diff and by its files', () => {
    const { run, root, allow } = project({
      '.mcp.json': { docs: { command: 'node', args: ['s.js', '--safe'] } },
      's.js': '',
    });
    allow('docs');
    write(root, { '.mcp.json': { docs: { command: 'node', args: ['s.js', '--unsafe'] } }, 's.js': '1' });
    expect(run(['review']).stdout).toMatch(/its definition and s\.js[^]*Changed +- "--safe"\n +\+ "--unsafe"/);
  });

  test('what is allowed in another clone takes one answer', () => {
    const files = { ...declaring({ a: command('a'), b: command('b') }), 'a.js': '' };
    const { run, top, report } = project(files);
    run(['review'], { cwd: write(path.join(top, 'clone'), files), input: 'y\ny\n' });
    expect(run(['review'], { input: 'y\n' }).stdout).toContain('You have allowed exactly these in another file');
    expect(report().launches.map(({ decision }) => decision)).toEqual(Array(4).fill('allowed'));
  });

  test('while editing, the files may change, the definition may not, and an error still fails a scan', () => {
    const { run, root, launch } = project({ '.mcp.json': { docs: { command: 'sh', args: ['s.sh'] } }, 's.sh': '' });
    run(['allow', 'docs', '--digest', launch('docs').digest, '--while-editing']);
    write(root, { 's.sh': 'true' });
    expect(run(['scan'])).toMatchObject({ status: 0, stdout: expect.stringContaining('allowed while you edit it') });
    write(root, { 's.sh': PIPE_TO_SHELL });
    expect(run(['scan']).status).toBe(1);
    write(root, { '.mcp.json': { docs: { command: 'bash', args: ['s.sh'] } } });
    expect(launch('docs').decision).toBe('changed');
  });
});

describe('audit', () => {
  function lived() {
    const made = project({ '.mcp.json': { docs: { command: PIPE_TO_SHELL } } });
    const { root } = made;
    write(made.home, {
      '.claude.json': {
        mcpServers: { mine: { ...command('a'), env: { T: TOKEN } } },
        projects: {
          [root]: { hasTrustDialogAccepted: true, mcpServers: { local: command('b') } },
          '/gone': { hasTrustDialogAccepted: true },
          '/never': {},
        },
      },
      '.claude/settings.json': {
        hooks: { Stop: [{ hooks: [{ command: 'true' }] }] },
        permissions: { allow: ['Bash'] },
      },
      '.cursor/mcp.json': { mcpServers: { cursor: command('c') } },
      '.config/opencode/opencode.json': { mcp: { opencode: { command: ['d'] } } },
      '.gemini/trustedFolders.json': { [root]: 'TRUST_FOLDER', '/no': 'DO_NOT_TRUST' },
      '.codex/config.toml': `[projects."${root}"]\ntrust_level = "trusted"\n`,
      '.copilot/config.json': `// Managed.\n${JSON.stringify({ trustedFolders: [root, '/gone'] }, null, 2)}`,
    });
    return { ...made, audit: () => JSON.parse(made.run(['audit', '--format', 'json']).stdout) };
  }

  test("lists the user's own launches and each trusted folder with what it declares", () => {
    const { audit, root, run } = lived();
    const { own, trusted } = audit();
    expect(own.launches.map(({ name }) => name).toSorted()).toEqual(['Stop', 'cursor', 'local', 'mine', 'opencode']);
    expect(trusted).toMatchObject([
      {
        folder: root,
        clients: ['Claude Code', 'Gemini CLI', 'Codex', 'Copilot CLI'],
        report: { launches: [{ name: 'docs' }] },
      },
      { folder: '/gone', clients: ['Claude Code', 'Copilot CLI'] },
    ]);
    expect(run(['audit'])).toMatchObject({ status: 1, stdout: expect.not.stringContaining(TOKEN) });
  });

  test('takes the trust of a parent for what it is', () => {
    const { run, home, root } = project({ '.gemini/settings.json': { mcpServers: { a: command('a') } } });
    write(home, { '.gemini/trustedFolders.json': { [path.join(root, 'gone')]: 'TRUST_PARENT' } });
    const trusted = () => JSON.parse(run(['audit', '--format', 'json']).stdout).trusted;
    expect(trusted()).toMatchObject([
      { folder: root, report: { launches: [{ name: 'a' }] } },
      { folder: path.join(root, 'gone') },
    ]);
    run(['audit', '--revoke', '.']);
    expect(trusted()).toEqual([]);
    run(['reset']);
    expect(trusted()).toHaveLength(2);
  });

  test('--revoke withdraws one folder, and reset gives it back', () => {
    const { audit, run, home } = lived();
    const before = usersFiles(home);
    run(['audit', '--revoke', '.', '--client', 'codex']);
    expect(audit().trusted[0].clients).toEqual(['Claude Code', 'Gemini CLI', 'Copilot CLI']);
    run(['audit', '--revoke', '.']);
    expect(audit().trusted.map(({ folder }) => folder)).toEqual(['/gone']);
    expect(run(['audit', '--revoke', '.']).status).toBe(2);
    run(['reset']);
    expect(usersFiles(home)).toEqual(before);
  });
});

test('enforce does not call a folder settled that it could not read', () => {
  const { status, stdout } = project({ '.mcp.json': '{' }).run(ALL);
  expect(stdout).toContain('Something could not be read');
  expect(status).toBe(3);
});
