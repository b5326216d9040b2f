// The exported files against the real clients. In every run some server starts, which shows that the client got that far.
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { beforeAll, describe, expect, test } from 'vitest';
import { agent } from '../../scripts/tools/agents.mjs';
import { CODEX_MODEL, runAgent } from '../support/agents.ts';
import { CLI, project } from '../support/cli.ts';
import { read, write } from '../support/files.ts';
import { loggingServer, startsIn } from '../support/logging-server.ts';
import { withEtc } from '../support/machine.ts';

const WITH_LOOPBACK = path.join(import.meta.dirname, '..', 'support', 'with-loopback.mjs');
const SITE = 'http://127.0.0.1:8123';

const typed = (servers) =>
  Object.fromEntries(Object.entries(servers).map(([name, it]) => [name, it.url ? { type: 'http', ...it } : it]));
const toml = (servers) =>
  Object.entries(servers)
    .flatMap(([name, entry]) => [
      `[mcp_servers.${name}]`,
      ...Object.entries(entry).map(([key, value]) => `${key} = ${JSON.stringify(value)}`),
    ])
    .join('\n');
const claudeFiles = (servers, hooks) => ({
  '.mcp.json': { mcpServers: typed(servers) },
  '.claude/settings.json': { hooks },
});

const CLIENTS = {
  claude: { place: 'claude-code/managed-settings.json', repository: claudeFiles, home: () => ({}) },
  copilot: {
    place: 'github-copilot/managed-settings.json',
    repository: claudeFiles,
    home: (root) => ({ '.copilot/config.json': { trustedFolders: [root] } }),
  },
  codex: {
    place: 'codex/requirements.toml',
    repository: (servers, hooks) => ({ '.codex/config.toml': toml(servers), '.codex/hooks.json': { hooks } }),
    home: (root) => ({ '.codex/config.toml': `${CODEX_MODEL}\n[projects."${root}"]\ntrust_level = "trusted"\n` }),
    // Without this its own question would hold the hook back in the control too.
    flags: ['--dangerously-bypass-hook-trust'],
  },
  gemini: {
    place: 'gemini-cli/settings.json',
    repository: (servers, hooks) => ({ '.gemini/settings.json': { mcpServers: typed(servers), hooks } }),
    home: (root) => ({ '.gemini/trustedFolders.json': { [root]: 'TRUST_FOLDER' } }),
  },
};

beforeAll(() => {
  if (process.platform !== 'linux') throw new Error('The export tests need Linux, for a namespace with no network.');
  for (const name of Object.keys(CLIENTS)) agent(name);
});

/** Gemini CLI skips a server of its system settings that users could write to, so the programs lie in /etc. */
const local = (name) => ({ command: '/etc/tools/server.mjs', args: [name] });
const npx = (...args) => ({ command: 'npx', args: ['-y', ...args] });
/** The loopback server logs a request under its `as` parameter, else under the last part of its path. */
const remote = (rest) => ({ url: SITE + rest });

function arrange(client, servers) {
  const { place, repository, home, flags = [] } = CLIENTS[client];
  const made = project();
  const { top, root, run } = made;
  const log = path.join(top, 'starts.log');
  const command = `echo '{"argv":["hook"]}' >> ${log}`;
  write(root, repository(servers, { SessionStart: [{ hooks: [{ type: 'command', command }] }] }));
  write(made.home, home(root));
  execFileSync('git', ['init', '-q'], { cwd: root, env: made.env });
  write(top, { 'report.json': made.report() });
  const names = () => [...new Set(startsIn(log).map(({ argv }) => argv[0]))].toSorted();

  /** With no policy it is the control. */
  return async function expectStarts(policy, expected, userSettings = {}) {
    write(made.home, { '.claude/settings.json': userSettings, '.copilot/settings.json': userSettings });
    if (policy) {
      write(top, { 'policy.json': { version: 1, ...policy } });
      const exported = run([
        'policy',
        'export',
        '../policy.json',
        '--out',
        '../out',
        '--from',
        '../report.json',
        '--strict',
      ]);
      expect(exported.status, exported.stdout + exported.stderr).toBe(0);
    }
    const { prefix } = withEtc(top, {
      ...(policy && { [place]: read(top, 'out', client, path.basename(place)) }),
      'tools/server.mjs': `#!/usr/bin/env node\n${loggingServer(log)}`,
      // It stands in for the registry: the client sees the real command line, and the package's name is logged.
      'tools/npx': '#!/bin/sh\nshift\nexec /etc/tools/server.mjs "$@"\n',
    });
    fs.rmSync(log, { force: true });
    const before = (name) => ['node', WITH_LOOPBACK, SITE, log, '/etc/tools', ...prefix, agent(name), ...flags];
    const { output } = await runAgent(client, made, () => expected.every((name) => names().includes(name)), before);
    expect(names(), output).toEqual(expected.toSorted());
  };
}

describe.each(Object.keys(CLIENTS))('%s', { timeout: 400_000 }, (client) => {
  const hasDenyList = ['claude', 'copilot'].includes(client);

  test('starts only what the export allows or does not deny, and no hook', async () => {
    const expectStarts = arrange(client, {
      plain: local('plain'),
      other: local('other'),
      docs: npx('docs@1.2.3'),
      leaky: npx('leaky'),
      exact: remote('/exact'),
      below: remote('/team/below'),
      stray: remote('/stray'),
      ...(hasDenyList && { query: remote('/stray?as=query'), slash: remote('/slash/') }),
    });
    const allowed = ['plain', 'docs@1.2.3', 'exact', 'below'];
    const more = hasDenyList ? ['query', 'slash'] : [];
    await expectStarts(undefined, [...allowed, 'other', 'leaky', 'stray', 'hook', ...more]);

    const allow = [
      { command: ['/etc/tools/server.mjs', 'plain'], exportAs: 'plain' },
      { package: 'npm:docs@^1' },
      { url: `${SITE}/exact` },
      { url: `${SITE}/team/*` },
      // A bare host allows its top alone, and must not let `stray` in.
      { url: SITE, exportAs: 'top' },
    ];
    const widening = { allowedMcpServers: [{ serverCommand: ['/etc/tools/server.mjs', 'other'] }] };
    // Gemini CLI starts all that its system settings define, so `top` too.
    await expectStarts(
      { userApprovals: false, allow },
      [...allowed, ...(client === 'gemini' ? ['top'] : [])],
      widening,
    );
    if (!hasDenyList) return;

    const deny = [
      { command: ['/etc/tools/server.mjs', 'other'] },
      { package: 'npm:leaky' },
      ...['/stray', '/slash', '/team/*'].map((rest) => ({ url: `https://127.0.0.1:8123${rest}` })),
    ];
    await expectStarts({ deny }, ['plain', 'docs@1.2.3', 'exact', 'hook']);
  });
});

test('gemini starts no server under the name that stands for an empty allow list', { timeout: 400_000 }, async () => {
  const expectStarts = arrange('gemini', { 'pretrust-allows-no-server': local('posing') });
  await expectStarts(undefined, ['posing', 'hook']);
  await expectStarts({ userApprovals: { 'mcp-server': false } }, ['hook']);
});

test('an exception that is exported for all folders starts in its repository, and Pretrust stops it in another', {
  timeout: 400_000,
}, async () => {
  const made = project();
  const { top, run } = made;
  const log = path.join(top, 'starts.log');
  const [mine, other] = ['mine', 'other'].map((name) =>
    write(path.join(top, name), { '.mcp.json': { mcpServers: { mail: local('mail') } } }),
  );
  const policy = {
    version: 1,
    userApprovals: { 'mcp-server': false },
    allow: [{ command: ['/etc/tools/server.mjs', 'mail'], repositories: [mine], exportAs: 'mail' }],
  };
  write(top, { 'policy.json': policy });
  const startsUnder = async (flags, root, ...guard) => {
    const { stdout } = run(['policy', 'export', '../policy.json', '--out', '../out', ...flags]);
    const { prefix } = withEtc(top, {
      [CLIENTS.claude.place]: read(top, 'out/claude/managed-settings.json'),
      'pretrust/policy.json': policy,
      'tools/server.mjs': `#!/usr/bin/env node\n${loggingServer(log)}`,
    });
    fs.rmSync(log, { force: true });
    const hasStarted = () => startsIn(log).length > 0;
    const { output } = await runAgent('claude', { ...made, root }, hasStarted, [...prefix, ...guard]);
    return { hasStarted: hasStarted(), output, stdout };
  };
  const guard = ['node', CLI, 'guard', '--skip-refused', '--'];
  expect(await startsUnder([], mine, ...guard)).toMatchObject({
    hasStarted: false,
    stdout: expect.stringContaining('--all-folders'),
  });
  expect(await startsUnder(['--all-folders'], mine, ...guard)).toMatchObject({
    hasStarted: true,
    stdout: expect.stringContaining('Only Pretrust limits it'),
  });
  expect(await startsUnder(['--all-folders'], other, ...guard)).toMatchObject({
    hasStarted: false,
    output: expect.stringContaining('without MCP server "mail"'),
  });
  expect(await startsUnder(['--all-folders'], other)).toMatchObject({ hasStarted: true });
  expect(read(top, 'out/gemini/settings.json')).not.toContain('mail');
});
