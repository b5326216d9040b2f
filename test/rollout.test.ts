import { spawnSync } from 'node:child_process';
import { createRequire } from 'node:module';
import path from 'node:path';
import Ajv from 'ajv-draft-04';
import addFormats from 'ajv-formats';
import { describe, expect, test } from 'vitest';
import { project } from './support/cli.ts';
import { Link, PIPE_TO_SHELL, read, TOKEN, write } from './support/files.ts';
import { git } from './support/git.ts';

const REPOSITORY = path.join(import.meta.dirname, '..');
const npx = (name) => ({ command: 'npx', args: [`${name}@1.0.0`] });
test('a policy file from "policy init" is valid, and one can accept a finding by its fingerprint', () => {
  const { run, report, top } = project({ '.claude/settings.json': { enableAllProjectMcpServers: true } });
  run(['policy', 'init', '../p.json']);
  expect([
    run(['policy', 'check', '../p.json']).status,
    run(['policy', 'init', '../p.json']).status,
    run(['scan', '--policy', '../p.json']).status,
  ]).toEqual([0, 2, 1]);
  write(top, { 'p.json': { version: 1, acceptFindings: [report().findings[0].fingerprint] }, 'bad.json': {} });
  expect([run(['scan', '--policy', '../p.json']).status, run(['scan', '--policy', '../bad.json']).status]).toEqual([
    0, 3,
  ]);
});

describe('pull requests', () => {
  const BASE = {
    '.mcp.json': { old: { command: PIPE_TO_SHELL }, script: { command: 'sh', args: ['s.sh'] } },
    's.sh': 'true',
    '.cursor/mcp.json': '{',
  };

  test('--base reports what is new or changed, and only mentions a file that was unreadable before', () => {
    const { run, top, root } = project(BASE);
    write(path.join(top, 'base'), BASE);
    const since = () => run(['scan', '--base', '../base', '--format', 'json']);
    expect(since().status).toBe(0);
    expect(JSON.parse(since().stdout)).toMatchObject({
      launches: [],
      findings: [{ rule: 'unreadable', accepted: true }],
    });
    expect(run(['scan', '--base', '../base']).stdout).toContain('no new or changed launches');
    write(root, { 's.sh': PIPE_TO_SHELL, 'a/.mcp.json': { fresh: npx('a') } });
    expect(JSON.parse(since().stdout).launches).toMatchObject([
      { name: 'script', sinceBase: 'changed' },
      { name: 'fresh', sinceBase: 'new' },
    ]);
    expect(since().status).toBe(1);
    write(root, { '.cursor/mcp.json': '{{' });
    expect(since().status).toBe(3);
  });

  test('the SARIF is valid, holds no secret, and keeps its fingerprints when lines move', () => {
    const servers = { '[a](b)': { command: 'sh', args: ['s.sh'], env: { T: TOKEN } } };
    const { run, root } = project({ 'a b/.mcp.json': servers, 'a b/s.sh': PIPE_TO_SHELL, '.mcp.json': '{' });
    const sarif = () => JSON.parse(run(['scan', '--format', 'sarif']).stdout);
    const ajv = addFormats(new Ajv({ strict: false, unicodeRegExp: false }));
    const validate = ajv.compile(
      createRequire(import.meta.url)('@microsoft/jest-sarif/lib/schemas/sarif-2.1.0-rtm.5.json'),
    );
    const before = sarif();
    expect(validate(before), JSON.stringify(validate.errors)).toBe(true);
    expect(JSON.stringify(before)).not.toMatch(new RegExp(`${TOKEN}|\\[a\\]\\(b`));
    write(root, { 'a b/.mcp.json': `\n\n${JSON.stringify(servers)}` });
    const fingerprints = ({ runs: [{ results }] }) =>
      results.map(({ partialFingerprints }) => partialFingerprints['pretrust/v1']).toSorted();
    expect(new Set(fingerprints(before)).size).toBe(4);
    expect(fingerprints(sarif())).toEqual(fingerprints(before));
  });

  test("in Markdown the folder's text stays inside code spans", () => {
    const { stdout } = project({ '.mcp.json': { '`[x](y)\n# h': { command: PIPE_TO_SHELL } } }).run([
      'scan',
      '--format',
      'markdown',
    ]);
    expect(stdout).toContain('[x](y)');
    expect(stdout.replace(/(`+) .*? \1(?!`)/g, '')).not.toMatch(/\[x\]|# h/);
  });

  // The Action is a bash script.
  test.skipIf(process.platform === 'win32')("the Action's policy comes from the base, never from the change", () => {
    const allowing = (name) => ({
      '.github/policy.json': { version: 1, userApprovals: false, allow: [{ package: `npm:${name}` }] },
    });
    const { root, top, env } = project({ ...BASE, ...allowing('good'), '.gitattributes': '* export-ignore' });
    git(root, 'init');
    const commit = () => [git(root, 'add', '.'), git(root, 'commit', '-m', 'a'), git(root, 'rev-parse', 'HEAD')][2];
    const inputs = {
      BASE: commit(),
      POLICY: '.github/policy.json',
      RUNNER_TEMP: top,
      GITHUB_OUTPUT: path.join(top, 'output'),
      GITHUB_STEP_SUMMARY: path.join(top, 'summary'),
    };
    const change = (name) => {
      write(root, { 'a/.mcp.json': { [name]: npx(name) }, ...allowing(name) });
      commit();
      return spawnSync(path.join(REPOSITORY, 'scripts/action.sh'), {
        cwd: root,
        env: { ...env, ...inputs },
        encoding: 'utf8',
      });
    };
    expect(change('good')).toMatchObject({ status: 0, stderr: '' });
    expect(change('bad')).toMatchObject({ status: 1, stdout: expect.stringContaining('not on the allow list') });
    expect(read(top, 'summary')).toContain('new, denied by policy');
    expect(read(read(top, 'output').trim().split('sarif=').at(-1))).toContain('"ruleId": "policy"');
    expect(git(root, 'status', '--short')).toBe('');
  });

  test('codeowners names the file that a linked config leads to', () => {
    const { run } = project({
      'shared/mcp.json': { s: { command: 'docs' } },
      '.mcp.json': new Link('shared/mcp.json'),
    });
    expect(run(['codeowners', '--owner', '@org/security']).stdout).toContain('/shared/mcp.json @org/security');
  });

  test('codeowners prints lines that satisfy its own check', () => {
    const { run, root } = project({ 'a/.mcp.json': { s: { command: 'sh', args: ['my s.sh'] } }, 'a/my s.sh': '' });
    expect(run(['codeowners', '--check'])).toMatchObject({
      status: 1,
      stdout: expect.stringContaining('Not covered: a/my s.sh'),
    });
    write(root, { '.github/CODEOWNERS': run(['codeowners', '--owner', '@org/security']).stdout });
    expect(read(root, '.github/CODEOWNERS')).toBe(
      '/a/.mcp.json @org/security\n/a/my\\ s.sh @org/security\n/.github/CODEOWNERS @org/security\n',
    );
    expect(run(['codeowners', '--check']).status).toBe(0);
  });
});

test('one bad path does not stop the rest', () => {
  const { status, stdout, stderr } = project({ 'a/.mcp.json': '{', 'b/.mcp.json': { s: npx('a') } }).run([
    'scan',
    'a',
    'missing',
    'b',
    '--format',
    'json',
  ]);
  expect(JSON.parse(stdout)).toMatchObject([{ complete: false }, { launches: [{ name: 's' }] }]);
  expect([status, stderr]).toEqual([3, 'pretrust: missing: no such file or folder\n']);
});

test('`policy suggest` names a server by its digest when its address has a key in it', () => {
  const url = 'https://example.invalid/3f2b8c1e-9d4a-4b7e-8c2f-1a5d6e7f8a9b/mcp';
  const { run } = project({ '.mcp.json': { a: { type: 'http', url }, b: { command: 'mcp-remote', args: [url] } } });
  const { stdout } = run(['policy', 'suggest']);
  expect(stdout).toContain('"digests"');
  expect(stdout).not.toContain('3f2b8c1e');
});
