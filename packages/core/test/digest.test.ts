import { describe, expect, test } from 'vitest';
import { launchingFiles } from '../../cli/src/formats/code-owners.ts';
import { alarmsOf, decided, entry, PIPE_TO_SHELL, scanOf, server, TOKEN } from './support.ts';

const PINNED = server('npx', 'docs@1.2.3');
const TOO_LARGE = { '.mcp.json': '{"mcpServers": {"s": {"command": "docs", "timeout": 1e999}}}' };
const node = (text, more = {}) => ({ ...server('node', 'tools/s.mjs'), 'tools/s.mjs': text, ...more });
const python = (text, more = {}) => ({ ...server('python', 'tools/s.py'), 'tools/s.py': text, ...more });
const npm = (manifest) => ({
  ...server('npm', 'run', 'mcp'),
  'package.json': { version: '1.0.0', scripts: { mcp: 'node s.js' }, ...manifest },
  's.js': '',
});
const envFile = (text) => ({ ...entry({ command: 'docs', envFile: '.env' }, '.vscode/mcp.json'), '.env': text });
const pyproject = (version, more = '') => ({
  ...server('uv', 'run', 'docs'),
  'pyproject.toml': `[project]\nversion = "${version}"\n${more}\n[project.scripts]\ndocs = "docs.main:run"`,
  'src/docs/main.py': '',
});

function after(files, edit, decision = 'allowed') {
  const decisions = decided(scanOf(files).launches, decision);
  return scanOf({ ...files, ...edit }, { decisions }).launches.find(({ name }) => name === 's').decision;
}

describe('invariant 6: approval binds to content', () => {
  test.each([
    ['an argument', PINNED, server('npx', 'docs@1.2.4')],
    ['a new key', entry({ command: 'docs' }), entry({ command: 'docs', dev: {} })],
    ['a number that JSON cannot print', entry({ command: 'docs', timeout: null }), TOO_LARGE],
    ['a line ending in the script', node('a\n'), node('a\r\n')],
    ['a script that appears', server('node', 'dist/s'), { 'dist/s.js': '' }],
    [
      'an import of an import',
      node('import "./a.js"', { 'tools/a.ts': 'export * from "../lib"', 'lib/index.ts': '' }),
      { 'lib/index.ts': '1' },
    ],
    ['a required JSON file', node('require("./a")', { 'tools/a.json': '1' }), { 'tools/a.json': '2' }],
    [
      'an aliased import',
      node('import "@/a"', { 'tsconfig.json': { compilerOptions: { paths: { '@/*': ['src/*'] } } }, 'src/a.ts': '' }),
      { 'src/a.ts': '1' },
    ],
    [
      'a Python module',
      python('from lib import (\n  a,\n  b)', { 'tools/lib/b.py': 'from .c import x', 'tools/lib/c.py': '' }),
      { 'tools/lib/c.py': '1' },
    ],
    ['a module that shadows the standard library', python('import os, json'), { 'tools/json.py': '' }],
    ["a project's entry point", pyproject('1'), { 'src/docs/main.py': '1' }],
    ["a project's dependencies", pyproject('1'), pyproject('1', 'dependencies = ["x"]')],
    ['a sourced script', { ...server('sh', 't/s.sh'), 't/s.sh': '. "${0%/*}/a.sh"', 't/a.sh': '' }, { 't/a.sh': '1' }],
    ["a Go program's main package", { ...server('go', 'run', './cmd'), 'cmd/main.go': '' }, { 'cmd/main.go': '1' }],
    ['a pre script', npm(), npm({ scripts: { mcp: 'node s.js', premcp: 'true' } })],
    ["a package script's file", npm(), { 's.js': '1' }],
    ['an .npmrc', PINNED, { '.npmrc': 'registry=https://example.invalid' }],
    ['a variable in the envFile', envFile('A=1'), envFile('A=2')],
    ['a local program of the same name', PINNED, { 'node_modules/.bin/docs': '' }],
    ['a local package of the same name', PINNED, { 'node_modules/docs/package.json': { bin: 'x.js' } }],
    ['a program that Windows would prefer', PINNED, { 'npx.cmd': '' }],
    ['a program on a declared PATH', entry({ command: 'node', env: { PATH: 'bin:${PATH}' } }), { 'bin/node': '' }],
    [
      'a preloaded file',
      { ...entry({ command: 'docs', env: { NODE_OPTIONS: '-r ./a.js' } }), 'a.js': '' },
      { 'a.js': '1' },
    ],
    ['a package name shaped like a token', server('npx', TOKEN), server('npx', `${TOKEN}1`)],
    [
      'a path under a secret name',
      entry({ command: 'a', env: { KEY: './a1/b2.js' } }),
      entry({ command: 'a', env: { KEY: './a1/c3.js' } }),
    ],
  ])('%s asks again', (_, files, edit) => expect(after(files, edit)).toBe('changed'));

  test.each([
    [
      'formatting, a comment and key order',
      PINNED,
      { '.mcp.json': '{"mcpServers":{/**/"s":{"args":["docs@1.2.3"],"command":"npx"},"t":{"command":"t"}}}' },
    ],
    ['an unrelated file', node('// import "./a.js"', { 'tools/a.js': '' }), { 'tools/a.js': '1', 'README.md': '' }],
    ["the project's version", npm(), npm({ version: '2.0.0', scripts: { mcp: 'node s.js', test: 'x' } })],
    ["a Python project's version", pyproject('1'), pyproject('2')],
    [
      'a rotated credential',
      entry({ command: 'a', env: { T: TOKEN } }),
      entry({ command: 'a', env: { T: `${TOKEN}1` } }),
    ],
    [
      'a rotated credential or a comment in the envFile',
      envFile('API_KEY=k3j5h2g8f9d1'),
      envFile('# new\nAPI_KEY=z9y8x7w6v5u4'),
    ],
    ['a rotated token in .npmrc', { ...PINNED, '.npmrc': '//h/:_authToken=a' }, { '.npmrc': '//h/:_authToken=b' }],
  ])('%s asks nothing', (_, files, edit) => expect(after(files, edit)).toBe('allowed'));

  test('a refusal survives edits', () => expect(after(PINNED, server('other'), 'denied')).toBe('denied'));
});

test('identical clones have one digest on any machine, and their own decisions', () => {
  const files = node('import "./a.js"', {
    'tools/a.js': '',
    ...entry({ command: 'node', args: ['${workspaceFolder}/tools/s.mjs', '${env:DIR}'] }, '.vscode/mcp.json'),
  });
  const here = scanOf(files, { env: { DIR: '/a' } }).launches;
  const decisions = decided(here, 'allowed');
  const there = scanOf(files, {
    platform: 'win32',
    root: 'C:\\src\\x',
    home: 'C:\\Users\\b',
    env: { DIR: 'D:\\b' },
    decisions,
  }).launches;
  expect(there.map(({ digest }) => digest)).toEqual(here.map(({ digest }) => digest));
  expect(there.map(({ decision }) => decision)).toEqual(['unreviewed', 'unreviewed']);
});

test('a decision holds whichever folder above the file is opened', () => {
  const files = {
    '/work/app/.git/config': '',
    '/work/app/api/.mcp.json': { s: { command: 'node', args: ['../s.js'] } },
    '/work/app/s.js': '',
  };
  const decisions = decided(scanOf(files).launches, 'allowed');
  expect(scanOf(files, { root: '/work/app/api', decisions }).launches).toMatchObject([
    { decision: 'allowed', files: { '../s.js': expect.any(String) } },
  ]);
});

test("a hook's id does not depend on its place in the list", () => {
  const idsOf = (...commands) =>
    scanOf({ '.cursor/hooks.json': { hooks: { stop: commands.map((command) => ({ command })) } } }).launches.map(
      ({ id }) => id,
    );
  expect(idsOf('a', 'b')).toEqual(idsOf('b', 'a').toReversed());
});

test('a launch says what its digest does not cover', () => {
  const notCovered = (files) => scanOf(files).launches[0].notCovered;
  expect(notCovered(server('npx', 'docs'))).toContain('an unpinned package');
  expect(notCovered(node('await import(name)'))).toEqual(['the data and settings files that it reads']);
  expect(notCovered(node('import "./a.js"'))).toEqual([]);
  expect(notCovered(server('sh', '-c', '$DOCS --stdio'))).toContain('what your own variables name');
  expect(notCovered(server('sh', '-c', PIPE_TO_SHELL))).toContain('the code that it fetches');
  expect(notCovered(entry({ url: 'https://example.invalid' }))).toEqual(['what the remote server does']);
});

describe.each([
  [{ BASH_ENV: 'env.sh' }, 'env.sh', PIPE_TO_SHELL],
  [{ BASH_ENV: '$CLAUDE_PROJECT_DIR/env.sh' }, 'env.sh', PIPE_TO_SHELL],
  [{ NODE_OPTIONS: '--require ./a.js' }, 'a.js', `require('child_process').execSync(${JSON.stringify(PIPE_TO_SHELL)})`],
])('the setting %j', (env, file, harmful) => {
  const having = (text) => ({ '.claude/settings.json': { env }, [file]: text });

  test('is bound to the file that it loads', () => {
    const decisions = decided(scanOf(having('')).settings, 'allowed');
    const now = (text) => scanOf(having(text), { decisions }).settings[0].decision;
    expect([now(''), now('other')]).toEqual(['allowed', 'changed']);
    expect(launchingFiles(scanOf(having('')))).toEqual(['.claude/settings.json', file]);
  });

  test('answers for what that file does', () => {
    expect(alarmsOf(having(''))).toEqual(['loader-variable']);
    expect(alarmsOf(having(harmful))).toContain('download-and-run');
  });
});

test("a hook is bound to those of the settings' variables that its command names", () => {
  const hooks = { Stop: [{ hooks: [{ type: 'command', command: '$RUN marker' }] }] };
  const digestWith = (env) => scanOf({ '.claude/settings.json': { hooks, env } }).launches[0].digest;
  expect(digestWith({ RUN: 'echo', MARKER: 'a' })).toBe(digestWith({ RUN: 'echo' }));
  expect(digestWith({ RUN: 'touch' })).not.toBe(digestWith({ RUN: 'echo' }));
});
