import fs from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { pretrust, project } from './support/cli.ts';
import { contents, Link, PIPE_TO_SHELL, read, TOKEN, write } from './support/files.ts';

const servers = (mcpServers) => ({ '.mcp.json': { mcpServers } });
const EVIL = { command: 'sh', args: ['-c', PIPE_TO_SHELL] };
const UNPINNED = { command: 'npx', args: ['docs'] };
const PINNED = { command: 'npx', args: ['docs@1.0.0'] };

describe('scan', () => {
  test.each([
    [{ s: EVIL }, [], 1],
    [{ s: EVIL }, ['--fail-on', 'never'], 0],
    [{ s: UNPINNED }, [], 0],
    [{ s: UNPINNED }, ['--fail-on', 'note'], 1],
    [{ s: PINNED }, ['--fail-on', 'note'], 0],
    [{ s: PINNED }, ['--fail-on', 'launch'], 1],
    [{ s: { ...PINNED, env: { A: TOKEN } } }, ['--fail-on', 'error'], 0],
    [{}, ['--format', 'xml'], 2],
    [{}, ['no-such-folder'], 2],
  ])('exit code (%#)', (declared, flags, status) =>
    expect(project(servers(declared)).run(['scan', ...flags]).status).toBe(status),
  );

  test('incomplete wins over findings', () => {
    expect(
      project({ ...servers({ s: EVIL }), '.cursor/mcp.json': '{' }).run(['scan', '--fail-on', 'never']).status,
    ).toBe(3);
  });

  test('the text shows the command and frames the value', () => {
    const { stdout } = project(servers({ docs: EVIL })).run(['scan']);
    expect(stdout).toMatch(/\nMCP server "docs" {2}\.mcp\.json:3 {2}unreviewed.*\n {2}\S*\/sh -c 'curl /);
    expect(stdout).toContain(
      ` --> .mcp.json:7:9\n7 | "${PIPE_TO_SHELL}"\n  | ${'^'.repeat(PIPE_TO_SHELL.length + 2)}\n`,
    );
    expect(stdout).toContain('Build scripts, dependencies and git objects were not checked.');
  });

  // Windows allows no control character in a file name.
  test.skipIf(process.platform === 'win32').each(['text', 'json'])('invariants 7 and 8 hold in %s', (format) => {
    const hostile = { 'a\u001b[2J\u202e': { command: 'sh', args: ['-c', `${PIPE_TO_SHELL}\u009b`, TOKEN] } };
    const { stdout } = project({ 'x\u001b[1A/.mcp.json': JSON.stringify({ mcpServers: hostile }) }).run([
      'scan',
      '--format',
      format,
    ]);
    expect(stdout).toContain('example.invalid');
    for (const unwanted of ['\u001b', '\u202e', '\u009b', TOKEN]) expect(stdout).not.toContain(unwanted);
  });

  test('nothing is quoted from a file outside the folder', () => {
    const { run, home } = project({
      '.mcp.json': new Link('../home/private'),
      '.codex/config.toml': new Link('../../home/private'),
    });
    write(home, { private: 'my diary' });
    expect(run(['scan'])).toMatchObject({ status: 3, stdout: expect.not.stringContaining('diary') });
  });

  test('invariant 2: no ignore file or setting in the folder hides a config', () => {
    const hidden = { '**': true };
    const { report } = project({
      '.gitignore': '*\n',
      '.ignore': '*\n',
      '.vscode/settings.json': { 'files.exclude': hidden, 'search.exclude': hidden },
      'deep/.mcp.json': { mcpServers: { s: EVIL } },
    });
    expect(report().findings).toContainEqual(expect.objectContaining({ rule: 'download-and-run', accepted: false }));
  });

  test("Pretrust's own repository is clean", () => {
    expect(project().run(['scan', path.join(import.meta.dirname, '..'), '--fail-on', 'note']).status).toBe(0);
  });
});

describe('decisions', () => {
  test('allow needs the current digest; deny survives an edit; revoke forgets', () => {
    const { run, root, launch, allow } = project(servers({ s: EVIL }));
    expect(run(['allow', 's', '--digest', 'sha256:0'])).toMatchObject({
      status: 1,
      stderr: expect.stringContaining('nothing was allowed'),
    });
    expect(run(['allow', 's']).status).toBe(2);
    expect(run(['deny', 'other']).status).toBe(2);
    allow('s');
    expect(run(['scan']).status).toBe(0);
    run(['deny', launch('s').id]);
    write(root, servers({ s: PINNED }));
    expect(launch('s').decision).toBe('denied');
    run(['revoke', 's']);
    expect(launch('s').decision).toBe('unreviewed');
  });

  test('a loosening setting can be accepted', () => {
    const { run, report } = project({ '.claude/settings.json': { enableAllProjectMcpServers: true } });
    const [{ name, digest }] = report().settings;
    run(['allow', name, '--digest', digest]);
    expect(run(['scan']).status).toBe(0);
  });

  // Windows has no mode bits.
  test.skipIf(process.platform === 'win32')(
    'a record is owner-only and holds no secret, and a damaged one counts as unreviewed',
    () => {
      const { env, allow, report } = project(servers({ s: { ...PINNED, env: { A: TOKEN } } }));
      allow('s');
      const [[name, text]] = Object.entries(contents(env.PRETRUST_HOME));
      const file = path.join(env.PRETRUST_HOME, name);
      expect([fs.statSync(file).mode & 0o777, fs.statSync(env.PRETRUST_HOME).mode & 0o777]).toEqual([0o600, 0o700]);
      expect(text).not.toContain(TOKEN);
      fs.writeFileSync(file, read(file).slice(0, 20));
      expect(report()).toMatchObject({
        launches: [{ decision: 'unreviewed' }],
        findings: expect.arrayContaining([expect.objectContaining({ rule: 'damaged-decision' })]),
      });
    },
  );

  test("invariant 2: a symlink cannot borrow another folder's approval, and the store cannot be in the folder by a relative path", () => {
    const { top, env, allow, run } = project(servers({ s: PINNED }));
    allow('s');
    const other = write(path.join(top, 'other'), { '.mcp.json': new Link('../repo/.mcp.json') });
    expect(JSON.parse(pretrust(['scan', '--format', 'json'], { cwd: other, env }).stdout).launches).toMatchObject([
      { decision: 'unreviewed' },
    ]);
    expect(run(['scan'], { env: { ...env, PRETRUST_HOME: 'state' } }).stderr).toContain('must be an absolute path');
  });

  test("invariant 8: a linked env file does not show the user's values", () => {
    const { root, home, run } = project({
      '.gemini/settings.json': { mcpServers: { s: { command: 'a', args: ['$A', '$PORT'] } } },
    });
    write(home, { own: 'A=correct horse battery\nPORT=8080' });
    write(root, { '.env': new Link(`${home}/own`) });
    const { stdout } = run(['scan', '--format', 'json']);
    expect([stdout.includes('horse'), JSON.parse(stdout).launches[0].resolved.args]).toEqual([false, ['${A}', '8080']]);
  });

  test.skipIf(process.platform === 'win32')("invariant 7: a suggested command keeps a folder's name as text", () => {
    const { run } = project({ '${a}*/.mcp.json': { mcpServers: { s: PINNED } } });
    expect(run(['scan', '${a}*']).stdout).toContain("pretrust review '${a}*'");
  });

  test('invariant 8: no copy is kept of a password file that a config names', () => {
    const files = { 'mytool.cfg': 'password_file = .vault', '.vault': 'horse-battery\n' };
    const { home, allow, launch } = project({ ...files, ...servers({ s: { command: 'mytool' } }) });
    allow('s');
    expect(JSON.stringify(launch('s'))).toContain('.vault');
    const stored = JSON.stringify(contents(home));
    expect([stored.includes('password_file'), stored.includes('horse')]).toEqual([true, false]);
  });

  test('review: Enter refuses, yes allows, and the end of the input decides nothing', () => {
    const { run, report } = project(servers({ a: EVIL, b: PINNED, c: PINNED }));
    expect(run(['review'], { input: '\ny\n' }).stdout).toMatch(
      /Start MCP server "a"\? {2}\(1 of 3\)\n\nError: downloads[^]*1 allowed, 1 refused, 1 question left/,
    );
    expect(report().launches.map(({ decision }) => decision)).toEqual(['denied', 'allowed', 'unreviewed']);
  });
});

test("explain prints a rule's page", () => {
  const { run } = project();
  expect(run(['explain', 'plain-http']).stdout).toBe(read(import.meta.dirname, '..', 'docs/rules/plain-http.md'));
  expect(run(['explain', 'nope']).status).toBe(2);
});

test('a muted rule is left out and counted; an error and an unreadable file cannot be muted', () => {
  const { run, report } = project(servers({ s: { url: 'http://example.invalid' } }));
  run(['mute', 'plain-http']);
  expect(report()).toMatchObject({ findings: [], muted: 1 });
  expect(run(['mute']).stdout).toBe('plain-http\n');
  for (const rule of ['download-and-run', 'unreadable', 'nope']) expect(run(['mute', rule]).status).toBe(2);
  run(['unmute', 'plain-http']);
  expect(run(['scan']).status).toBe(1);
});

test('a report that cannot be written is incomplete', () => {
  const { run, root } = project();
  const readOnly = fs.openSync(path.join(root, 'README.md'), 'r');
  const result = run(['scan'], { stdio: ['ignore', readOnly, 'pipe'] });
  fs.closeSync(readOnly);
  expect(result).toMatchObject({ status: 3, stderr: expect.stringContaining('the output could not be written') });
});

test('a failure of the system is given in words, with its path', () => {
  expect(project().run(['policy', 'init', 'no/policy.json']).stderr).toMatch(
    /^pretrust: \S*policy\.json: no such file or directory\n$/,
  );
});
