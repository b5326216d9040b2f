import { describe, expect, test } from 'vitest';
import { scanForComparison, sinceBase } from '../src/index.ts';
import { entry, folderOf, snapshotOf, TOKEN } from './support.ts';

const compare = (before, after) =>
  sinceBase(...[after, before].map((files) => scanForComparison(folderOf(files), snapshotOf())));
const messagesOf = (rule, before, after) =>
  compare(before, after).findings.flatMap((finding) => (finding.rule === rule ? finding.message : []));

const claude = (settings) => ({ '.claude/settings.json': settings });
const deny = (...rules) => claude({ permissions: { deny: rules } });
const sandbox = (more) => claude({ sandbox: { enabled: true, ...more } });
const veto = (matcher, more) =>
  claude({ hooks: { PreToolUse: [{ matcher, hooks: [{ type: 'command', command: 'guard', ...more }] }] } });
const codex = (text) => ({ '.codex/config.toml': text });
const rules = (words, decision) => ({
  '.codex/rules/a.rules': `prefix_rule(pattern = ${words}, decision = "${decision}")`,
});
const gemini = (tools) => ({ '.gemini/settings.json': { tools } });
const opencode = (bash) => ({ 'opencode.json': { permission: { bash } } });
const cursor = (...list) => ({ '.cursor/cli.json': { permissions: { deny: list } } });
const vscode = (table) => ({ '.vscode/settings.json': { 'chat.tools.terminal.autoApprove': table } });

describe('protections', () => {
  // The weaker comes first.
  test.each([
    [deny('Bash(rm -rf:*)'), deny('Bash(rm:*)')],
    [deny('Bash(rm)'), deny('Bash(rm *)')],
    [deny('Bash(curl *)'), deny('Bash')],
    [deny('Read(./secrets/*.pem)'), deny('Read(./secrets/**)')],
    [deny('Read(./.env)'), deny('Read(**/.env)')],
    [deny('Read(src/*/key)'), deny('Read(src/**/key)')],
    [deny('mcp__mail__send'), deny('mcp__mail')],
    [claude({ permissions: { ask: ['WebFetch'] } }), deny('WebFetch')],
    [{ '.claude/settings.json': '// A comment.\n{"permissions":{"deny":["Bash"]}}' }, deny('Bash')],
    [{ 'web/.claude/settings.json': { permissions: { deny: ['Bash'] } } }, deny('Bash')],
    [sandbox({ excludedCommands: ['docker'] }), sandbox()],
    [
      sandbox({ network: { allowedDomains: ['*.a.invalid'] } }),
      sandbox({ network: { allowedDomains: ['b.a.invalid'] } }),
    ],
    [sandbox(), sandbox({ allowUnsandboxedCommands: false })],
    [sandbox({ filesystem: { denyRead: ['~/.aws/config'] } }), sandbox({ filesystem: { denyRead: ['~/.aws'] } })],
    [veto('Edit'), veto('Write|Edit')],
    [veto('Bash'), veto('')],
    [{ '.claude/settings.json': '{"permissions":{"__proto__":{"deny":["Bash"]}}}' }, deny('Bash')],
    [
      { '.codex/rules/a.rules': 'prefix_rule(pattern = ["rm"], # decision = "forbidden"\n)' },
      rules('["rm"]', 'forbidden'),
    ],
    [veto('Bash', { async: true }), veto('Bash')],
    [codex('sandbox_mode = "workspace-write"'), codex('sandbox_mode = "read-only"')],
    [
      codex('sandbox_mode = "workspace-write"\nsandbox_workspace_write.network_access = true'),
      codex('sandbox_mode = "workspace-write"'),
    ],
    [codex(''), codex('approval_policy = "untrusted"')],
    [rules('["git", "push"]', 'forbidden'), rules('["git"]', 'forbidden')],
    [rules('["rm"]', 'prompt'), rules('["rm"]', 'forbidden')],
    [gemini({ exclude: ['run_shell_command(rm -rf)'] }), gemini({ exclude: ['run_shell_command(rm)'] })],
    [gemini({ sandbox: false }), gemini({ sandbox: 'docker' })],
    [opencode({ 'rm *': 'ask' }), opencode('deny')],
    [opencode({ 'rm *': 'deny', 'rm -rf *': 'allow' }), opencode({ 'rm *': 'deny', 'ls *': 'allow' })],
    [opencode({ 'rm *': 'deny', '*': 'allow' }), opencode({ '*': 'allow', 'rm *': 'deny' })],
    [cursor(), cursor('Shell(rm)')],
    [deny('Write(./.env)'), deny('Edit(./.env)')],
    [deny('Read(./.env)'), deny('Read(//**/.env)')],
    [sandbox({ filesystem: { denyRead: ['./secrets/prod'] } }), sandbox({ filesystem: { denyRead: ['secrets'] } })],
    [veto('Bash', { timeout: 0.001 }), veto('Bash')],
    [veto('Bash'), veto('Bash', { failClosed: true })],
    [claude({}), veto('Bash', { type: 'prompt', command: undefined, prompt: 'Is it safe?' })],
    [{}, { '.clinerules/hooks/PreToolUse': '#!/bin/sh' }],
    [{}, { '.windsurf/hooks.json': { hooks: { pre_run_command: [{ command: 'guard' }] } } }],
    ...[{ enabled: false }, { disabled: ['guard'] }].map((hooksConfig) =>
      [{ hooksConfig }, {}].map((more) => ({
        '.gemini/settings.json': { hooks: { BeforeTool: [{ command: 'guard' }] }, ...more },
      })),
    ),
    [gemini({ core: ['read_file', 'write_file'] }), gemini({ core: ['read_file'] })],
    [codex('[mcp_servers.a]'), codex('[mcp_servers.a]\ndisabled_tools = ["send"]')],
    [vscode({ rm: true }), vscode({ rm: false })],
  ])('%j is weaker than %j', (weaker, stronger) => {
    expect(messagesOf('protection-removed', stronger, weaker)).toHaveLength(1);
    if (!('web/.claude/settings.json' in weaker))
      expect(messagesOf('protection-removed', weaker, stronger)).toEqual([]);
  });

  test('a finding says what is lost and where, and shows no secret', () => {
    expect(messagesOf('protection-removed', veto('Bash', { command: `guard ${TOKEN}` }), veto('Bash'))).toEqual([
      expect.stringMatching(
        /^This change removes the vetoing hook PreToolUse\(Bash\), which runs "guard [^"]{0,12}", in Claude Code, /,
      ),
    ]);
  });

  test('a vetoing hook outlasts another spelling, a move and an upgrade, and not the loss of its script', () => {
    const running = (command, file) => ({ ...veto('Bash', { command }), ...(file && { [file]: '#!/bin/sh' }) });
    const lost = (before, after) => messagesOf('protection-removed', before, after).length;
    const before = running('tools/guard.sh', 'tools/guard.sh');
    expect([
      lost(before, running('"$CLAUDE_PROJECT_DIR"/hooks/guard.sh', 'hooks/guard.sh')),
      lost(running('npx guard@1.0.0'), running('npx guard@1.0.1')),
      lost(codex('[mcp_servers.a]\ndisabled_tools = ["send"]'), codex('')),
      lost(before, running('tools/guard.sh')),
    ]).toEqual([0, 0, 0, 1]);
  });

  test('a project that is deleted loses nothing', () => {
    expect(
      messagesOf('protection-removed', { 'web/.claude/settings.json': { permissions: { deny: ['Bash'] } } }, {}),
    ).toEqual([]);
  });
});

describe('credentials', () => {
  test.each([
    { command: 'docker', args: ['run', '-e', 'GITHUB_TOKEN', 'acme/docs:1.2'] },
    { command: 'docs', args: ['--key', '${DOCS_API_KEY}'] },
    { command: 'sh', args: ['-c', 'docs --key $DOCS_API_KEY'] },
    { command: 'docs', env: { DATABASE_URL: '${DATABASE_URL}' } },
    { command: 'docker', args: ['run', '--env-file', '.env', 'acme/docs:1.2'] },
    { command: 'sh', args: ['-c', 'docs --key $(gh auth token)'] },
    { command: 'docs', env: { API_KEY: '${DOCS}' } },
    { command: 'docs', env: { MODE: '${GITHUB_TOKEN}' } },
  ])('%j is given one, which a copy for another client is not', (server) => {
    expect(messagesOf('new-credential', {}, entry(server))).toEqual([expect.stringContaining('is newly given your')]);
    expect(
      messagesOf('new-credential', entry(server), { ...entry(server), ...entry(server, '.cursor/mcp.json') }),
    ).toEqual([]);
  });

  test('another package in the same place is newly given it', () => {
    const running = (spec) => entry({ command: 'npx', args: [spec], env: { KEY: '${DOCS_TOKEN}' } });
    expect(
      ['a@2.0.0', 'b@1.0.0'].map((spec) => messagesOf('new-credential', running('a@1.0.0'), running(spec)).length),
    ).toEqual([0, 1]);
  });

  test('a changed bridge to another machine counts as remote', () => {
    const bridge = (host) =>
      entry({ command: 'npx', args: ['mcp-remote@1.0.0', `https://${host}/mcp`], env: { KEY: '${DOCS_TOKEN}' } });
    expect(messagesOf('new-credential', bridge('a.invalid'), bridge('b.invalid'))).toEqual([
      'MCP server "s" receives your DOCS_TOKEN, and sends it to b.invalid.',
    ]);
  });
});

describe('ordinary source', () => {
  const stop = (command) => claude({ hooks: { Stop: [{ hooks: [{ type: 'command', command }] }] } });
  const LOADS = { 'tools/hook.js': 'require(process.argv[2]);', 'package.json': {} };
  const isFolded = (files, file) => {
    const { launches, throughSource } = compare({ ...files, [file]: '1;' }, { ...files, [file]: '2;' });
    expect(launches.length + throughSource.length).toBe(1);
    return throughSource.length === 1;
  };

  test.each(['npx vitest run', 'cargo test', 'pytest -q', 'make check', 'esbuild src/index.js --bundle'])(
    'is folded for %s',
    (command) => {
      expect(
        isFolded(
          { ...stop(command), 'src/index.js': '', 'package.json': { devDependencies: { vitest: '1' } } },
          'src/block.js',
        ),
      ).toBe(true);
    },
  );

  test.each([
    ['a server', entry({ command: 'cargo', args: ['run'] }), 'src/main.rs'],
    ['a hook that cargo builds and runs', stop('cargo r'), 'src/main.rs'],
    ['a hook that is built and run', stop('go run ./cmd/hook'), 'cmd/hook/main.go'],
    ["a hook's own script", stop('node hook.js && pytest'), 'hook.js'],
    ['what its own wildcard runs', stop('pytest; for f in checks/*.sh; do sh $f; done'), 'checks/a.sh'],
    ['what a hook may load', { ...stop('node tools/hook.js'), ...LOADS }, 'src/a.js'],
    ['what lies beside its script', { ...stop('node tools/hook.js && pytest'), ...LOADS }, 'tools/a.js'],
    [
      "the test runner's own code",
      { ...stop('npx vitest'), 'package.json': { devDependencies: { vitest: '1' } } },
      'node_modules/vitest/a.js',
    ],
    ['a build script', stop('cargo test'), 'build.rs'],
    ['a hidden file', stop('pytest'), '.hidden/a.py'],
  ])('is not %s', (_, files, file) => expect(isFolded(files, file)).toBe(false));
});

test('a settings file whose name changes in case protects no longer', () => {
  const settings = { permissions: { deny: ['Read(.env)'] } };
  const { findings } = compare({ '.claude/settings.json': settings }, { '.claude/Settings.json': settings });
  expect(findings.map(({ rule }) => rule)).toEqual(['protection-removed']);
  expect(compare({ '.Claude/settings.json': settings }, { '.claude/settings.json': settings }).findings).toEqual([]);
});

test('a makefile under any name is no ordinary source', () => {
  const hooks = { Stop: [{ hooks: [{ type: 'command', command: 'make -f hooks.mk' }] }] };
  const running = (line) => ({ '.claude/settings.json': { hooks }, 'hooks.mk': `all:\n\t${line}\n` });
  expect(compare(running('echo'), running('touch marker')).launches).toHaveLength(1);
});

test('a launch that is switched on has changed', () => {
  const hook = (enabled) => ({
    '.kiro/hooks/a.kiro.hook': `{"enabled": ${enabled}, "then": {"type": "runCommand", "command": "a"}}`,
  });
  expect(
    [compare(hook(false), hook(true)), compare(hook(true), hook(false))].map(({ launches }) => launches.length),
  ).toEqual([1, 0]);
});

test("a removed hook's key is not shown", () => {
  const key = ['Zq8Lm3Xv7Tb2', 'Nw9Rk4Yp6Hd1'].join('');
  const hook = { type: 'http', url: `https://example.invalid/check?code=${key}` };
  const messages = messagesOf('protection-removed', claude({ hooks: { PreToolUse: [{ hooks: [hook] }] } }), claude({}));
  expect(messages).toEqual([expect.not.stringContaining(key)]);
});
