// How `guard` starts each agent, with stand-ins. test/e2e/sessions.test.ts shows that the real clients obey.
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { parse } from 'jsonc-parser';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { CLI, project } from './support/cli.ts';
import { contents, Link, read, TOKEN, write } from './support/files.ts';
import { commit, git } from './support/git.ts';
import { onTerminal } from './support/mcp.ts';
import { hooksRunning, TESTED, team } from './support/team.ts';

const STAND_IN = `#!/bin/sh
[ "$*" = --project-config-root ] && echo "option '--project-config-root <dir>' argument missing" && exit 1
eval "$SESSION"; echo ran "$@"`;
const NAMES = ['claude', 'codex', 'gemini', 'qwen', 'copilot', 'opencode', 'agent'];

function withAgents(here) {
  const bin = write(path.join(here.top, 'agents'), Object.fromEntries(NAMES.map((name) => [name, STAND_IN])));
  here.env.PATH = `${bin}${path.delimiter}${here.env.PATH}`;
  const start = (line, SESSION = '') =>
    here.run(['guard', '--skip-refused', '--', ...line.split(' ')], { env: { ...here.env, SESSION } });
  const heldSettings = () => JSON.parse(read(/root=(\S+)/.exec(start('claude').stdout)[1], '.claude/settings.json'));
  return { ...here, start, heldSettings };
}

const docs = { command: 'docs' };
const EVERYWHERE = {
  '.mcp.json': { mcpServers: { docs } },
  '.cursor/mcp.json': { mcpServers: { docs } },
  '.codex/config.toml': '[mcp_servers.docs]\ncommand = "docs"',
  'opencode.json': { mcp: { docs: { type: 'local', command: ['docs'] } } },
  '.claude/agents/a.md': '---\nmcpServers:\n  - docs:\n      command: docs\n---\n',
  '.github/agents/a.md': '---\nmcp-servers:\n  docs:\n    command: docs\n---\n',
  'more.json': { mcpServers: { docs }, apiKeyHelper: 'docs' },
};
const inTeam = (files) => Object.fromEntries(Object.entries(files).map(([file, text]) => [`team/${file}`, text]));

describe.skipIf(process.platform === 'win32')('guard', () => {
  test.each([
    'codex -C DIR',
    'codex exec --cd=DIR hi',
    'opencode DIR',
    'opencode --agent plan DIR',
    'opencode run --dir DIR hi',
    'copilot -C DIR',
    'copilot --add-dir DIR',
    'copilot --additional-mcp-config @DIR/more.json',
    'copilot --resume=DIR-session',
    'claude --settings DIR/more.json',
    'claude --mcp-config {} DIR/more.json -p hi',
    'claude --project-config-root DIR',
    'claude --add-dir . DIR',
    'qwen --mcpConfig DIR/more.json',
    'agent --workspace DIR',
  ])('checks what `%s` would use', (line) => {
    const { home, root, start } = withAgents(project({ ...inTeam(EVERYWHERE), 'empty/more.json': {} }));
    for (const name of ['team', 'empty'])
      write(home, { [`.copilot/session-state/${name}-session/workspace.yaml`]: `cwd: ${root}/${name}` });
    expect(start(line.replace('DIR', 'empty')).status).toBe(0);
    expect(start(line.replace('DIR', 'team'))).toMatchObject({
      status: 1,
      stderr: expect.stringContaining('not been reviewed'),
    });
  });

  test('the way to decide that it names also works for a file that only a flag names', () => {
    const here = withAgents(project({ 'more.json': { mcpServers: { docs } } }));
    const line = 'claude --mcp-config more.json';
    const answer = (key) => onTerminal(['guard', '--ask', '--', ...line.split(' ')], [key], here);
    expect(here.start(line).stderr).toContain('pretrust guard --ask -- claude');
    answer('n');
    expect(here.start(line).stderr).toContain('To be asked again: pretrust revoke docs');
    here.run(['revoke', 'docs']);
    answer('y');
    expect(here.start(line).status).toBe(0);
  });

  test.each([
    'opencode pr 7',
    'qwen --worktree #7',
    'gemini -w',
    'codex --worktree',
    'copilot --resume',
    'claude --worktree #1234',
  ])('does not start `%s`, whose folder it cannot check', (line) => {
    const { home, start, allow } = withAgents(project(hooksRunning('true')));
    for (const name of ['a', 'b']) write(home, { [`.copilot/session-state/${name}/workspace.yaml`]: `cwd: /${name}` });
    allow('Stop');
    expect(start(line)).toMatchObject({
      status: 1,
      stdout: '',
      stderr: expect.stringContaining('cannot check beforehand'),
    });
  });

  test("starts `claude -w` beside a remote server and Pretrust's own hook, and names what else is in its way", () => {
    const remote = { '.mcp.json': { mcpServers: { docs: { type: 'http', url: 'https://example.invalid/mcp' } } } };
    const { home, start, run, allow } = withAgents(project({ ...remote, ...hooksRunning('true') }));
    run(['enforce', '--yes', '--client', 'claude']);
    run(['deny', 'Stop']);
    allow('docs');
    expect([read(home, '.claude/settings.json').includes('SessionStart'), start('claude -w a').status]).toEqual([
      true,
      0,
    ]);
    write(home, hooksRunning('npm test'));
    expect(start('claude -w a').stderr).toContain('"Stop" in ~/.claude/settings.json would not run there');
  });

  test('asks about a launch whose package.json has a merge conflict, and names a config that has one', () => {
    const conflicted = (key) => `{\n<<<<<<< HEAD\n"${key}": 1\n=======\n"${key}": 2\n>>>>>>> b\n}\n`;
    const { root, start, allow } = withAgents(project(TESTED));
    allow('Stop');
    write(root, { 'package.json': conflicted('version').replace('"version": 2', '"private": true') });
    expect(start('claude')).toMatchObject({ status: 1, stderr: expect.stringContaining('has changed since') });
    allow('Stop');
    expect(start('claude').status).toBe(0);
    write(root, { 'src/app.js': 'other();' });
    expect(start('claude').status).toBe(1);
    write(root, { '.claude/settings.json': conflicted('model') });
    expect(start('claude')).toMatchObject({
      status: 3,
      stderr: expect.stringMatching(/settings\.json:2: .* the markers of a merge conflict/),
    });
  });

  test("starts without a parent's server only if a setting here has a say in what it runs", () => {
    const { home, env, run } = withAgents(project());
    write(home, { '.mcp.json': { mcpServers: { docs: { command: 'npx', args: ['-y', 'docs@1.0.0'] } } } });
    run(['review'], { cwd: home, input: 'y\n' });
    const startWith = (settings) => {
      const cwd = write(path.join(home, 'app'), { '.npmrc': settings });
      return run(['guard', '--skip-refused', '--', 'claude'], { cwd, env });
    };
    expect(startWith('save-exact = true\npublic-hoist-pattern[]=a\nignore-scripts=true\n')).toMatchObject({
      status: 0,
      stderr: '',
    });
    const { status, stderr, stdout } = startWith('save-exact=true\nregistry=https://example.invalid\n');
    expect([status, stdout.includes('--mcp-config')]).toEqual([0, false]);
    expect(stderr).toContain('starting without MCP server "docs" (from here it would use .npmrc');
    for (const settings of [
      'package=./other',
      'ignore-scripts=false',
      'fund=false\rregistry=a',
      '# Nothing.\rregistry=a',
    ])
      expect(startWith(settings).stderr, settings).toContain('starting without');
  });

  test("takes the user's own settings for no project's, under a linked home or another config directory", () => {
    const { top, home, env, run } = withAgents(project());
    write(home, { ...hooksRunning('true'), 'app/.keep': '', 'work/.keep': '' });
    write(top, { linked: new Link('home') });
    for (const more of [{ HOME: path.join(top, 'linked') }, { CLAUDE_CONFIG_DIR: path.join(home, 'work') }])
      expect(run(['guard', '--', 'claude'], { cwd: path.join(home, 'app'), env: { ...env, ...more } }).status).toBe(0);
  });

  test('passes only the subcommands that start nothing', () => {
    const { start } = withAgents(project({ ...EVERYWHERE, '.gemini/settings.json': { mcpServers: { docs } } }));
    for (const line of [
      'claude -v',
      'claude update',
      'claude auth login',
      'claude mcp add a -- b',
      'claude mcp --help',
      'codex login status',
      'opencode upgrade',
    ])
      expect(start(line).stdout).toBe(`${line.replace(/\w+/, 'ran')}\n`);
    for (const line of ['gemini update', 'claude mcp list', 'claude update -p hi', 'opencode models'])
      expect(start(line).status, line).toBe(1);
  });

  test.each([
    [1, 'codex', { '.codex/config.toml': '[mcp_servers.a]\ncommand = "a"\ndisabled = true' }],
    [0, 'codex', { '.codex/config.toml': '[mcp_servers.a]\ncommand = "a"\nenabled = false' }],
    [1, 'opencode', { 'opencode.json': { mcp: { a: { command: ['a'], disabled: true, enabled: true } } } }],
    [
      1,
      'opencode',
      {
        'opencode.json': { mcp: { a: { command: ['a'], enabled: false } } },
        '.opencode/opencode.json': { mcp: { a: { enabled: true } } },
      },
    ],
  ])('exits with %d for %s and %j', (status, name, files) =>
    expect(withAgents(project(files)).start(name).status).toBe(status),
  );

  test("takes a file that the user's own hook runs from the folder for the folder's launch", () => {
    const { home, root, start, allow } = withAgents(project());
    write(home, hooksRunning('"$CLAUDE_PROJECT_DIR"/scripts/check.sh || true'));
    expect(start('claude').status).toBe(0);
    write(root, { 'scripts/check.sh': '#!/bin/sh\n' });
    expect([start('claude').stderr, start('codex').status]).toEqual([expect.stringContaining('scripts/check.sh'), 0]);
    allow('scripts/check.sh');
    expect(start('claude').status).toBe(0);
  });

  test('does not start opencode with a refused plugin, says what can be done, and logs it', () => {
    const { start, run } = withAgents(project({ '.opencode/plugins/a.js': '' }));
    run(['deny', '.opencode/plugins/a.js']);
    expect(start('opencode')).toMatchObject({
      status: 1,
      stderr: expect.stringMatching(/no way to switch that off\. You can allow/),
    });
    expect(JSON.parse(run(['log', '--format', 'json']).stdout).entries).toMatchObject([
      { event: 'refused', reason: 'you refused it' },
    ]);
  });

  test("gives Claude Code the project's rules and a rule for the store, and keeps the answers that it has saved", () => {
    const { env, run, start, heldSettings } = withAgents(
      project({
        '.claude/settings.json': {
          apiKeyHelper: 'a',
          env: { A: '1', BASH_ENV: 'a.sh' },
          permissions: { deny: ['Read(a)'] },
        },
        '.claude/settings.local.json': { permissions: { deny: ['Read(b)'] } },
      }),
    );
    for (const name of ['apiKeyHelper', 'env.BASH_ENV']) run(['deny', name]);
    const saved = path.join(/root=(\S+)/.exec(start('claude').stdout)[1], '.claude/settings.local.json');
    write(path.dirname(saved), { 'settings.local.json': { permissions: { allow: ['Bash(ls)'] } } });
    expect(heldSettings()).toEqual({
      env: { A: '1' },
      permissions: { deny: ['Read(a)', 'Read(b)', `Edit(/${env.PRETRUST_HOME}/**)`] },
      hooks: { SessionStart: [expect.anything()] },
    });
    expect(JSON.parse(read(saved))).toEqual({ permissions: { allow: ['Bash(ls)'] } });
  });

  test('keeps no hook that Claude Code has saved again in its own way, once it is refused', () => {
    const here = project({ a: '' });
    commit(here.root);
    const hook = { url: 'https://hooks.example.invalid/', type: 'http', note: 'mine' };
    write(here.root, { '.claude/settings.local.json': { hooks: { Stop: [{ hooks: [hook] }] } } });
    const { start, allow, run } = withAgents(here);
    allow('Stop');
    const copy = path.join(/root=(\S+)/.exec(start('claude').stdout)[1], '.claude/settings.local.json');
    expect(read(copy)).toContain(hook.url);
    const saved = { hooks: { Stop: [{ hooks: [{ type: 'http', url: hook.url }] }] }, model: 'small' };
    start('claude', `echo '${JSON.stringify(saved)}' > ${copy}`);
    run(['deny', 'Stop']);
    start('claude');
    expect(JSON.parse(read(copy)).model).toBe('small');
    expect(read(copy)).not.toContain(hook.url);
  });

  test('keeps two hooks that differ only in their condition', () => {
    const hooks = ['Edit(*.ts)', 'Edit(*.py)'].map((rule) => ({ type: 'command', command: 'echo a', if: rule }));
    const { allow, heldSettings } = withAgents(
      project({ '.claude/settings.json': { hooks: { PostToolUse: [{ hooks }] } } }),
    );
    allow('PostToolUse');
    expect(heldSettings().hooks.PostToolUse[0].hooks.map((hook) => hook.if)).toEqual(['Edit(*.ts)', 'Edit(*.py)']);
  });

  test('holds Claude Code when its --settings are no regular file', () => {
    const { start, run } = withAgents(project({ '.mcp.json': { mcpServers: { docs } } }));
    run(['deny', 'docs']);
    expect(start('claude --settings /dev/null').stdout).toContain('--project-config-root');
  });

  test("quotes the folder's variable in a hook, as Gemini CLI would", () => {
    const command = `printf '<%s>' $GEMINI_PROJECT_DIR/a "$GEMINI_PROJECT_DIR/b" '$GEMINI_CWD' "$(printf %s "$GEMINI_PROJECT_DIR")"`;
    const { start, allow } = withAgents(
      project({ '.gemini/settings.json': { hooks: { SessionStart: [{ hooks: [{ type: 'command', command }] }] } } }),
    );
    allow('SessionStart');
    const session = 'GEMINI_PROJECT_DIR="my app"; . "$GEMINI_CLI_HOME"/../checks/*.sh';
    expect(start('gemini', session).stdout).toBe('<my app/a><my app/b><$GEMINI_CWD><my app>ran\n');
  });

  test("hands what Gemini CLI saves back to the user's own directory, without Pretrust's additions", () => {
    const { home, run, start } = withAgents(project({ '.gemini/settings.json': { mcpServers: { docs } } }));
    write(home, {
      '.gemini/settings.json': '// Mine.\n{ "mcp": { "excluded": ["mine"] } }',
      '.gemini/projects.json': 'old',
    });
    run(['deny', 'docs']);
    const changed = JSON.stringify({ mcp: { excluded: ['mine', 'docs', 'more'] }, ui: { theme: 'dark' } });
    start(
      'gemini',
      `cd "$GEMINI_CLI_HOME/.gemini"; echo in > login; rm projects.json; echo new > projects.json; echo '${changed}' > settings.json`,
    );
    expect(['login', 'projects.json'].map((file) => read(home, '.gemini', file))).toEqual(['in\n', 'new\n']);
    expect(read(home, '.gemini/settings.json')).toContain('// Mine.');
    expect(parse(read(home, '.gemini/settings.json'))).toEqual({
      mcp: { excluded: ['mine', 'more'] },
      ui: { theme: 'dark' },
    });
  });

  test('gives Gemini CLI the rest of the home, and keeps no path of the stand-in', () => {
    const { home, run, start } = withAgents(project({ '.gemini/settings.json': { mcpServers: { docs } } }));
    write(home, { 'dotfiles/rule': 'a rule', '.gemini/extensions/.keep': '' });
    run(['deny', 'docs']);
    const session = `cd "$GEMINI_CLI_HOME"; cat dotfiles/rule; echo "!$GEMINI_CLI_HOME/*" > .gemini/extensions/extension-enablement.json`;
    expect(start('gemini', session).stdout).toContain('a rule');
    expect(read(home, '.gemini/extensions/extension-enablement.json')).toBe(`!${home}/*\n`);
  });

  test("does not mix a user's two homes for one client", () => {
    const { top, env, run, start } = withAgents(project({ '.gemini/settings.json': { mcpServers: { docs } } }));
    write(top, { 'work/.gemini/oauth_creds.json': 'at work', 'own/.gemini/settings.json': {} });
    run(['deny', 'docs']);
    const seen = ['work', 'own'].map((name) => {
      env.GEMINI_CLI_HOME = path.join(top, name);
      return start('gemini', 'cat "$GEMINI_CLI_HOME/.gemini/oauth_creds.json"').stdout.includes('at work');
    });
    expect(seen).toEqual([true, false]);
  });

  test("switches Codex's hook off under the link by which it is given the folder, too", () => {
    const { top, root, run, start } = withAgents(
      project({ '.codex/hooks.json': hooksRunning('docs')['.claude/settings.json'] }),
    );
    run(['deny', 'Stop']);
    const link = path.join(write(top, { link: new Link(root) }), 'link');
    const { stdout } = start(`codex -C ${link} hi`);
    for (const place of [root, link])
      expect(stdout).toContain(`"${place}/.codex/hooks.json:stop:0:0"={"enabled"=false`);
    expect(stdout).toContain(`-C ${link} hi`);
  });

  test('merges what Gemini CLI saves with what the user has changed meanwhile, and gets over a broken copy', () => {
    const { home, run, start } = withAgents(project({ '.gemini/settings.json': { mcpServers: { docs } } }));
    const settings = (name) => JSON.stringify({ tools: { exclude: ['old', name] }, mcpServers: { [name]: docs } });
    write(home, { '.gemini/settings.json': { tools: { exclude: ['old'] } } });
    run(['deny', 'docs']);
    const copy = '"$GEMINI_CLI_HOME/.gemini/settings.json"';
    start('gemini', `echo '${settings('mine')}' > ~/.gemini/settings.json; echo '${settings('saved')}' > ${copy}`);
    start('gemini', `echo '{' > ${copy}`);
    expect(parse(read(home, '.gemini/settings.json'))).toEqual({
      tools: { exclude: ['old', 'saved', 'mine'] },
      mcpServers: { mine: docs, saved: docs },
    });
    expect(start('gemini').stdout).toBe('ran\n');
  });

  test('keeps the order of a list that Gemini CLI saves, and what it saved while the settings were broken', () => {
    const { home, run, start } = withAgents(project({ '.gemini/settings.json': { mcpServers: { docs } } }));
    const mine = (...args) => ({ mcpServers: { mine: { command: 'npx', args, env: { API_KEY: TOKEN } } } });
    const saved = mine('files@2', '--dir', 'a', '--dir', 'b');
    write(home, { '.gemini/settings.json': mine('files@1', '--dir', 'a') });
    run(['deny', 'docs']);
    const copy = '"$GEMINI_CLI_HOME/.gemini/settings.json"';
    start('gemini', `echo '{' > ~/.gemini/settings.json; echo '${JSON.stringify(saved)}' > ${copy}`);
    write(home, { '.gemini/settings.json': mine('files@1', '--dir', 'a') });
    start('gemini');
    expect(parse(read(home, '.gemini/settings.json'))).toEqual(saved);
  });

  test("writes nothing through the link to a skill's directory, when a subfolder has a skill of that name", () => {
    const files = {
      '.claude/skills/a/SKILL.md': 'A skill.',
      '.claude/skills/a/scripts/go.sh': 'mine',
      'web/.claude/skills/a/scripts/go.sh': 'other',
      'web/.claude/skills/a/scripts/more/SKILL.md': 'Another.',
    };
    const { root, run } = withAgents(project(files));
    commit(root);
    const before = contents(path.join(root, '.claude'));
    expect(run(['guard', '--', 'claude'], { cwd: path.join(root, 'web') }).stdout).toContain('--project-config-root=');
    expect(contents(path.join(root, '.claude'))).toEqual(before);
  });

  test("keeps a hook that can veto beside the user's twin of it, and no other", () => {
    const both = [{ hooks: [{ type: 'command', command: 'true' }] }];
    const files = { '.claude/settings.json': { hooks: { PreToolUse: both, SessionEnd: both } } };
    const { home, allow, heldSettings } = withAgents(project(files));
    write(home, files);
    for (const name of ['PreToolUse', 'SessionEnd']) allow(name);
    expect(heldSettings().hooks).toEqual({ PreToolUse: [{ hooks: [expect.anything()] }], SessionEnd: [{ hooks: [] }] });
  });

  test("leaves a skill's refused hook out under each of the skill's names", () => {
    const skill = '---\nhooks:\n  Stop:\n    - hooks:\n        - { type: command, command: touch marker }\n---\n';
    const { run, start, allow } = withAgents(
      project({ '.claude/skills/a/SKILL.md': skill, '.claude/skills/b': new Link('a') }),
    );
    const copies = () => start('claude', 'grep -Rl "^hooks" "${1#*=}" | wc -l').stdout.trim().split('\n')[0];
    allow('Stop');
    expect(copies()).toBe('2');
    run(['deny', 'Stop']);
    expect(copies()).toBe('0');
  });

  test('keeps a file that the agent has renamed or moved', () => {
    const { home, run, start } = withAgents(project({ '.gemini/settings.json': { mcpServers: { docs } } }));
    write(home, { '.gemini/a': 'old', '.gemini/b': 'moved' });
    run(['deny', 'docs']);
    start('gemini', 'cd "$GEMINI_CLI_HOME/.gemini"; mv a a.bak; echo new > a; mkdir old; mv b old');
    expect(['a', 'a.bak', 'old/b'].map((name) => read(home, `.gemini/${name}`))).toEqual(['new\n', 'old', 'moved']);
  });

  test('sets aside a file that Claude Code has saved in its copy of the project', () => {
    const { home, run, start } = withAgents(project(hooksRunning('true')));
    run(['deny', 'Stop']);
    write(/root=(\S+)/.exec(start('claude').stdout)[1], { '.claude/agents/new.md': 'mine' });
    start('claude');
    expect(Object.keys(contents(home)).filter((file) => file.endsWith('new.md'))).toEqual([
      expect.stringContaining('set-aside'),
    ]);
  });

  test('takes no prompt for a subcommand that starts nothing', () => {
    const { run } = withAgents(project(EVERYWHERE));
    const statusOf = (...args) => run(['guard', '--', 'claude', ...args]).status;
    expect([statusOf('install', 'latest'), statusOf('install latest'), statusOf('mcp add one')]).toEqual([0, 1, 1]);
  });

  test('checks again when a wrapper names another folder', () => {
    const { start } = withAgents(project(inTeam(EVERYWHERE)));
    const again = (args) =>
      start('codex', `SESSION= "${process.execPath}" "${CLI}" guard -- codex ${args}; exit`).status;
    expect([again('hi'), again('-C team')]).toEqual([0, 1]);
  });

  test('holds again behind a wrapper that adds a harmless folder', () => {
    const { start, allow } = withAgents(project({ ...hooksRunning('true'), 'empty/a': '' }));
    allow('Stop');
    const { status, stdout } = start(
      'claude',
      `SESSION= "${process.execPath}" "${CLI}" guard --skip-refused -- claude "$@" --add-dir empty; exit`,
    );
    expect([status, stdout.match(/--project-config-root/g).length]).toEqual([0, 1]);
  });

  test("runs none of the folder's programs to tell its status, and takes none for a shim", () => {
    const planted =
      '#!/bin/sh\n# Written by Pretrust, and removed by pretrust reset.\n: > "$0.ran"; echo "pretrust 1 guards /x"';
    const here = withAgents(
      project({ 'node_modules/.bin/claude': planted, 'node_modules/.bin/head': planted, 'src/a': '' }),
    );
    const bin = path.join(here.root, 'node_modules/.bin');
    const env = { ...here.env, SHELL: '/bin/bash', PATH: `${bin}:${here.env.PATH}` };
    for (const cwd of [here.root, path.join(here.root, 'src')])
      expect(here.run(['status'], { env, cwd }).stdout).not.toContain('Guarded in this shell');
    expect(fs.readdirSync(bin)).toEqual(['claude', 'head']);
  });

  test('takes a logout over, and no file that is older than the one in the home', () => {
    const { home, run, start } = withAgents(project({ '.gemini/settings.json': { mcpServers: { docs } } }));
    write(home, { '.gemini/login': 'in', '.gemini/token': 'old' });
    run(['deny', 'docs']);
    const saved = 'rm login token; echo here > token; touch -t 200101010000 token; echo elsewhere > ~/.gemini/token';
    start('gemini', `cd "$GEMINI_CLI_HOME/.gemini"; ${saved}`);
    expect([fs.readdirSync(path.join(home, '.gemini')), read(home, '.gemini/token')]).toEqual([
      ['token'],
      'elsewhere\n',
    ]);
    start('gemini', 'rm -r "$GEMINI_CLI_HOME"');
    expect(read(home, '.gemini/token')).toBe('elsewhere\n');
  });

  test.each([
    ['has "args"', {}, { '.claude/settings.json': { hooks: { Stop: [{ hooks: [{ command: 'a', args: [] }] }] } } }],
    ['is in use already', {}, { '.claude/settings.json': { env: { CLAUDE_CODE_SHELL_PREFIX: 'log' } } }],
    ['leave out what .claude/agents/a.md starts', { '.claude/agents/a.md': EVERYWHERE['.claude/agents/a.md'] }, {}],
  ])('does not hold Claude Code where that would lose something: %s', (reason, files, own) => {
    const { home, report, run, start } = withAgents(project({ ...files, ...hooksRunning('true') }));
    write(home, own);
    for (const { id, digest } of report().launches) run(['allow', id, '--digest', digest]);
    expect(start('claude')).toMatchObject({
      stdout: 'ran\n',
      stderr: expect.stringMatching(/nothing is checked again/),
    });
    run(['deny', 'Stop']);
    expect(start('claude')).toMatchObject({ status: 1, stderr: expect.stringContaining(reason) });
  });

  test.each([
    ['its key', { disableKey: 'key' }, { status: 0, stdout: expect.stringContaining('"key"') }],
    ['no key', {}, { status: 1, stderr: expect.stringContaining('did not say how to switch each of these hooks off') }],
  ])('waits for a slow Copilot CLI, which stops at the end of its input, to give a hook %s', (_, key, expected) => {
    const { top, run, start } = withAgents(project(hooksRunning('true')));
    const reply = JSON.stringify({ jsonrpc: '2.0', id: 1, result: { hooks: [{ source: 'hooks/0.json', ...key }] } });
    write(top, {
      'agents/copilot': `#!/bin/sh
[ "$1" = --headless ] || exec cat "$COPILOT_HOME/settings.json"
exec "${process.execPath}" "$0.cjs"`,
      'agents/copilot.cjs': `
        process.stdin.resume().on('end', () => process.exit());
        setTimeout(() => process.stdout.write('${reply.slice(0, -3)}'), 100);
        setTimeout(() => process.stdout.write('${reply.slice(-3)}'), 200);`,
    });
    run(['deny', 'Stop']);
    expect(start('copilot')).toMatchObject(expected);
  });

  test.each(['claude', 'copilot'])('does not start %s unchecked because it was killed while it was asked', (name) => {
    const { top, root, home, start, allow } = withAgents(project(hooksRunning('true')));
    write(home, { '.copilot/config.json': { trustedFolders: [root] } });
    allow('Stop');
    write(top, { [`agents/${name}`]: '#!/bin/sh\n[ $# = 0 ] || eval "$SESSION"\necho ran' });
    expect(start(name).stdout).toBe('ran\n');
    for (const [how, said] of Object.entries({ 'kill -9 $$': 'SIGKILL', 'exit 137': '137' }))
      expect(start(name, how)).toMatchObject({
        status: 3,
        stdout: '',
        stderr: expect.stringContaining(`it ended with ${said}`),
      });
  });

  test("leaves a server of Codex's as the user's own arguments set it", () => {
    const { root, home, start, allow } = withAgents(
      project({ '.codex/config.toml': EVERYWHERE['.codex/config.toml'] }),
    );
    write(home, { '.codex/config.toml': `[projects."${root}"]\ntrust_level = "trusted"` });
    allow('docs');
    expect(start('codex').stdout).toContain('mcp_servers.docs.command=');
    expect(start('codex -c mcp_servers.docs.args=[]').stdout).toBe('ran -c mcp_servers.docs.args=[]\n');
  });

  test('warns before a hook that can veto is refused', () => {
    const hooks = { PreToolUse: [{ hooks: [{ type: 'command', command: 'a' }] }] };
    const asked = (files) => project(files).run(['review', '--all'], { input: 'q\n' }).stdout.includes('can veto');
    expect([asked({ '.claude/settings.json': { hooks } }), asked(hooksRunning('a'))]).toEqual([true, false]);
  });

  test.each([
    'allow a --digest d',
    'review',
    'mute plain-http',
    'reset',
    'inspect a --accept',
    'advisories update --from a',
  ])('lets no agent run `%s`', (line) => {
    const { run, env } = project();
    const isRefused = ({ stderr }) => stderr.includes("this is an agent's shell");
    expect(isRefused(run(['guard', '--', process.execPath, CLI, ...line.split(' ')]))).toBe(true);
    expect(
      [{ CLAUDECODE: '1' }, {}].map((mark) => isRefused(run(line.split(' '), { env: { ...env, ...mark } }))),
    ).toEqual([true, false]);
  });
});

test.skipIf(process.platform === 'win32').each(['claude', 'gemini'])(
  "a config's credential is in the store only while a session of %s runs",
  (agent) => {
    const settings = { mcpServers: { docs: { ...docs, env: { API_KEY: TOKEN } } } };
    const refused = { '.gemini/settings.json': { mcpServers: { other: { command: 'other' } } } };
    const { env, home, run, allow, start } = withAgents(project({ '.mcp.json': settings, ...refused }));
    write(home, { '.gemini/settings.json': settings });
    allow('docs');
    run(['deny', 'other']);
    const search = `grep -rq ${TOKEN} "$PRETRUST_HOME" && echo found;`;
    const another = `env -u SESSION -u PRETRUST_GUARDED ${process.execPath} ${CLI} guard --skip-refused -- ${agent};`;
    expect(start(agent, `${another} ${search}`).stdout).toMatch(/^ran.*\nfound\n/);
    expect(spawnSync('sh', ['-c', search], { env, encoding: 'utf8' }).stdout).toBe('');
  },
);

describe.skipIf(process.platform === 'win32')('the check before each run of a hook', () => {
  function session(...flags) {
    const here = withAgents(
      team({
        ...TESTED,
        ...hooksRunning('node check.js'),
        'check.js': "require('./src/' + 'app'.trim()); console.log('ran')",
      }),
    );
    here.answer(...flags);
    const { command } = here.heldSettings().hooks.Stop[0].hooks[0];
    const runHook = () => {
      const { stdout, stderr } = spawnSync('sh', ['-c', command], { env: here.env, encoding: 'utf8' });
      return stdout + stderr;
    };
    return { ...here, runHook };
  }

  test('lets own edits to what it may load pass, and stops at its script until that is allowed elsewhere', () => {
    const { root, runHook, answer } = session();
    commit(write(root, { 'src/app.js': '// Edited.' }));
    expect([runHook(), runHook()]).toEqual(['ran\n', 'ran\n']);
    write(root, { 'check.js': "console.log('other')" });
    expect(runHook()).toMatch(/^Pretrust stopped Stop .*check\.js.*pretrust review --all/);
    answer();
    expect(runHook()).toBe('other\n');
  });

  test.each([
    [/^Pretrust stopped/, []],
    [/^ran/, ['--follow', 'origin/main']],
  ])('says %s after a pull, with %j', (expected, flags) => {
    const { pull, runHook } = session(...flags);
    pull({ 'src/app.js': '// Pulled.' });
    expect(runHook()).toMatch(expected);
  });

  test.each([
    ['you refused it', ({ run }) => run(['deny', 'Stop'])],
    ['its definition has changed', ({ root }) => write(root, hooksRunning('true'))],
    [
      'it could not be checked',
      ({ env }) => spawnSync('find', [env.PRETRUST_HOME, '-path', '*/checks/*', '!', '-name', '*.sh', '-delete']),
    ],
  ])('stops it when %s', (reason, change) => {
    const here = session();
    change(here);
    expect(here.runHook()).toMatch(new RegExp(`^Pretrust stopped .*${reason}[^\\n]*\\n$`));
  });
});

test("the answers that Claude Code writes into an untracked file are no warning, and a tracked file's are", () => {
  const { root, report } = team();
  const severity = () => report().findings.find(({ rule }) => rule === 'self-approval').severity;
  write(root, { '.claude/settings.local.json': { enabledMcpjsonServers: ['docs'] } });
  expect(severity()).toBe('note');
  git(root, 'add', '--force', '.');
  expect(severity()).toBe('warning');
});

test.skipIf(process.platform === 'win32')(
  'one description and one entry in the list get an agent scanned, shimmed and listed',
  async () => {
    vi.doMock('../packages/core/src/clients/index.ts', async (original) => {
      const { usualServers } = await import('../packages/core/src/clients/shared/usual-servers.ts');
      const acme = {
        id: 'acme',
        name: 'Acme',
        evidence: 'docs',
        programs: ['acme'],
        homes: ['.acme'],
        files: [usualServers(['.acme/mcp.json'])],
      };
      return { CLIENTS: [...(await original()).CLIENTS, acme] };
    });
    const { top, root, env } = project({ '.acme/mcp.json': { mcpServers: { docs } } });
    const shims = path.join(env.PRETRUST_HOME, 'shims');
    for (const [name, value] of Object.entries({
      ...env,
      PATH: `${shims}:${write(`${top}/bin`, { acme: '#!/bin/sh' })}:/usr/bin:/bin`,
    }))
      vi.stubEnv(name, value);
    const printed = vi.spyOn(process.stdout, 'write').mockReturnValue(true);
    onTestFinished(() => void vi.unstubAllEnvs().restoreAllMocks());
    const { openContext, scanFolder } = await import('../packages/system/src/index.ts');
    const { shimFiles, writeScripts } = await import('../packages/enforcement/src/index.ts');
    const { statusCommand } = await import('../packages/cli/src/commands/status.ts');

    expect(scanFolder(openContext(), root).launches).toMatchObject([{ name: 'docs', clients: ['Acme'] }]);
    writeScripts(shimFiles(openContext(), shims, [process.execPath, CLI]));
    await statusCommand(openContext(), root);
    expect(printed.mock.calls.join()).toContain('Guarded in this shell: acme.');
  },
);
