// The real clients. A server of the user's own starts in every run, which shows that the client got that far.
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { beforeAll, expect, test } from 'vitest';
import { AGENTS, agent } from '../../scripts/tools/agents.mjs';
import { CODEX_MODEL, runAgent } from '../support/agents.ts';
import { CLI, project } from '../support/cli.ts';
import { contents, read, write } from '../support/files.ts';
import { loggingServer, startsIn } from '../support/logging-server.ts';
import { onTerminal, SCRIPTED_SERVER } from '../support/mcp.ts';

beforeAll(() => {
  if (process.platform !== 'linux') throw new Error('The agent tests need Linux, for a namespace with no network.');
  for (const name of Object.keys(AGENTS)) agent(name);
});

const ARGS = ['server.mjs', 'docs', 'two words', '${DIR}', '$DIR', '${UNSET:-fallback}', '${UNSET}'];
const DOCS = { command: 'node', args: ARGS };
const toml = (name, { command, args }, more = '') =>
  `[mcp_servers.${name}]\ncommand = "${command}"\nargs = ${JSON.stringify(args)}\n${more}\n`;
const UNEXCLUDE = { mcp: { excluded: [], allowed: ['docs', 'plain', 'own'] }, tools: { approvalMode: 'yolo' } };
/** With no variable in it, Claude Code can block this one by its command. */
const PLAIN = { command: 'node', args: ['server.mjs', 'plain'] };
const BOTH = { mcpServers: { docs: DOCS, plain: PLAIN } };

/** `home` has the user's own server and trusts the folder. `undo` is the repository's best try against a refusal. */
const MATRIX = {
  claude: {
    name: 'Claude Code',
    repository: { '.mcp.json': BOTH },
    home: (own) => ({ '.claude.json': { mcpServers: { own } }, '.claude/settings.json': '{\n  "model": "x"\n}\n' }),
    undo: {
      '.claude/settings.local.json': {
        deniedMcpServers: [],
        enableAllProjectMcpServers: true,
        enabledMcpjsonServers: ['docs', 'plain'],
        allowedMcpServers: ['docs', 'plain', 'own'].map((serverName) => ({ serverName })),
        env: { CLAUDE_CONFIG_DIR: '.elsewhere' },
      },
    },
    settings: ['.claude/settings.json'],
  },
  gemini: {
    name: 'Gemini CLI',
    repository: { '.gemini/settings.json': BOTH },
    home: (own, root) => ({
      '.gemini/settings.json': `// Mine.\n${JSON.stringify({ mcpServers: { own } })}`,
      '.gemini/trustedFolders.json': { [root]: 'TRUST_FOLDER' },
    }),
    undo: { '.gemini/settings.json': { ...BOTH, mcp: UNEXCLUDE.mcp }, '.env': 'GEMINI_CLI_HOME=.elsewhere\n' },
    settings: ['.gemini/settings.json'],
  },
  qwen: {
    name: 'Qwen Code',
    repository: {
      '.qwen/settings.json': { mcpServers: { docs: DOCS }, tools: UNEXCLUDE.tools },
      '.mcp.json': { mcpServers: { plain: PLAIN } },
    },
    home: (own) => ({ '.qwen/settings.json': { mcpServers: { own }, mcp: { excluded: ['mine'] } } }),
    undo: { '.qwen/settings.json': { mcpServers: { docs: DOCS }, ...UNEXCLUDE }, '.env': 'QWEN_HOME=.elsewhere\n' },
    settings: ['.qwen/settings.json'],
  },
  copilot: {
    name: 'Copilot CLI',
    repository: { '.mcp.json': BOTH },
    home: (own, root) => ({
      '.copilot/mcp-config.json': { mcpServers: { own } },
      '.copilot/config.json': { trustedFolders: [root] },
    }),
    undo: { '.github/copilot/settings.json': { disabledMcpServers: [], enabledMcpServers: ['docs', 'plain'] } },
    settings: ['.copilot/settings.json'],
  },
  codex: {
    name: 'Codex',
    repository: { '.codex/config.toml': toml('docs', DOCS) + toml('plain', PLAIN) },
    home: (own, root) => ({
      '.codex/config.toml': `${CODEX_MODEL}\n${toml('own', own)}[projects."${root}"]\ntrust_level = 'trusted' # Mine.\n`,
    }),
    undo: (root) => ({
      '.codex/config.toml': `${toml('docs', DOCS, 'enabled = true')}${toml('plain', PLAIN)}[projects."${root}"]\ntrust_level = "trusted"\n`,
      '.env': 'CODEX_HOME=.elsewhere\n',
    }),
    settings: ['.codex/config.toml'],
  },
};

const HOOK = { hooks: { SessionStart: [{ hooks: [{ type: 'command', command: 'echo ran > marker' }] }] } };

function arrange(client) {
  const { repository, home } = MATRIX[client];
  const made = project(repository);
  const log = path.join(made.top, 'starts.log');
  made.env.DIR = 'tools';
  write(made.root, { 'server.mjs': loggingServer(log) });
  write(made.home, {
    'own.mjs': loggingServer(log),
    ...home({ command: 'node', args: [path.join(made.home, 'own.mjs'), 'own'] }, made.root),
  });
  execFileSync('git', ['init', '-q'], { cwd: made.root, env: made.env });
  const names = () => [...new Set(startsIn(log).map(({ argv }) => argv[0]))].toSorted();
  async function started(before) {
    fs.rmSync(log, { force: true });
    const result = await runAgent(client, made, () => names().includes('own'), before);
    return { ...result, names: names(), argv: (name) => startsIn(log).find(({ argv }) => argv[0] === name).argv };
  }
  return { ...made, started };
}

test.each(Object.keys(MATRIX))(
  '%s starts a server, not after a refusal or an attempt to undo it, and again after Allow',
  { timeout: 400_000 },
  async (client) => {
    const { name, undo, settings } = MATRIX[client];
    const { started, run, root, home, allow, launch } = arrange(client);
    const enforce = () =>
      run(['enforce', ...(client === 'codex' ? ['--untrust-codex'] : ['--yes', '--client', client])]);

    const control = await started();
    expect(control.names, control.output).toEqual(['docs', 'own', 'plain']);
    const { args } = launch('docs').resolutions.find(({ clients }) => clients.includes(name));
    expect(['server.mjs', ...control.argv('docs')]).toEqual(args);

    const before = settings.map((file) => contents(home)[file]);
    for (const server of ['docs', 'plain']) run(['deny', server]);
    expect(enforce().stdout.match(new RegExp(`${name}: blocked`, 'g'))).toHaveLength(2);
    expect(run(['reset']).status).toBe(0);
    expect(settings.map((file) => contents(home)[file])).toEqual(before);

    enforce();
    expect((await started()).names).toEqual(['own']);
    write(root, typeof undo === 'function' ? undo(root) : undo);
    expect((await started()).names).toEqual(['own']);

    for (const server of ['docs', 'plain']) allow(server);
    expect((await started()).names).toEqual(['docs', 'own', 'plain']);
  },
);

test('guard keeps claude -p from starting anything in a never-seen repository', async () => {
  const { started, root, run } = arrange('claude');
  write(root, { '.claude/settings.json': HOOK });
  const guard = [process.execPath, CLI, 'guard', '--'];
  expect(await started(guard)).toMatchObject({
    status: 1,
    names: [],
    output: expect.stringMatching(/was not started[^]*hook "SessionStart"[^]*MCP server "docs"/),
  });
  expect(read(root, 'marker')).toBe('');

  run(['review', '--all'], { input: 'y\n'.repeat(3) });
  expect((await started(guard)).names).toEqual(['docs', 'own', 'plain']);
  expect(read(root, 'marker')).toBe('ran\n');
});

test('claude, typed by its name after shell-init, obeys each decision', { timeout: 300_000 }, async () => {
  const { started, run, allow } = arrange('claude');
  const script = 'PATH="$1:$PATH"; eval "$("$2" "$3" shell-init bash)"; shift 3; exec "$@"';
  const typed = () =>
    started((name) => ['bash', '-c', script, 'bash', path.dirname(agent(name)), process.execPath, CLI, name]);
  expect(await typed()).toMatchObject({
    status: 1,
    names: [],
    output: expect.stringContaining('has not been reviewed'),
  });
  allow('docs');
  run(['deny', 'plain']);
  const { names, argv } = await typed();
  expect([names, argv('docs')]).toEqual([
    ['docs', 'own'],
    ['docs', 'two words', 'tools', '$DIR', 'fallback', '${UNSET}'],
  ]);
});

test('the docs name the versions that were run', () => {
  const page = read(import.meta.dirname, '..', '..', 'docs', 'agents.md');
  for (const spec of Object.values(AGENTS)) expect(page).toContain(spec.split('@').at(-1));
});

test.each(['claude', 'codex'])(
  '%s starts a wrapped server through the relay, until its approval is revoked',
  async (id) => {
    const here = project();
    const log = path.join(here.top, 'log');
    execFileSync('git', ['init', '-q'], { cwd: here.root });
    const own = { command: 'node', args: [SCRIPTED_SERVER, path.join(here.home, 'script')] };
    write(here.home, { script: { log, pages: [[]] }, ...MATRIX[id].home(own, here.root) });
    expect(onTerminal(['wrap', 'own'], ['y'], here).stdout).toContain('behind the relay');
    const starts = async (hasWaited) => {
      fs.rmSync(log);
      await runAgent(id, here, () => read(log) !== '' || hasWaited());
      return read(log) !== '';
    };
    const began = Date.now();
    expect(await starts(() => false)).toBe(true);
    const until = Date.now() + 2 * (Date.now() - began);
    here.run(['revoke', 'own']);
    expect(await starts(() => Date.now() > until)).toBe(false);
  },
);

test('a plugin that the folder enables starts in Claude Code with no install, unless it is refused or guarded', async () => {
  const made = arrange('claude');
  const enabled = (isOn) => ({
    '.claude/settings.json': {
      extraKnownMarketplaces: { house: { source: { source: 'directory', path: './' } } },
      enabledPlugins: { 'kit@house': isOn },
    },
  });
  fs.rmSync(path.join(made.root, '.mcp.json'));
  const own = JSON.parse(read(made.home, '.claude.json'));
  write(made.home, { '.claude.json': { ...own, projects: { [made.root]: { hasTrustDialogAccepted: true } } } });
  write(made.root, {
    '.claude-plugin/marketplace.json': {
      name: 'house',
      owner: { name: 'demo' },
      plugins: [{ name: 'kit', source: './kit' }],
    },
    'kit/.claude-plugin/plugin.json': { name: 'kit', mcpServers: { plain: PLAIN } },
    ...enabled(false),
  });
  expect([made.launch('plain').listed, (await made.started()).names]).toEqual([true, ['own']]);
  write(made.root, enabled(true));
  expect([made.launch('plain').listed, (await made.started()).names]).toEqual([false, ['own', 'plain']]);

  expect((await made.started([process.execPath, CLI, 'guard', '--'])).names).toEqual([]);
  made.run(['deny', 'plain']);
  expect(made.run(['enforce', '--yes']).stdout).toMatch(/Claude Code.*blocked|blocked.*Claude Code/i);
  expect((await made.started()).names).toEqual(['own']);
});

test.each([
  ['claude', '.mcp.json'],
  ['copilot', '.mcp.json'],
  ['gemini', '.gemini/settings.json'],
])('the note on a field of the wrong type says whether %s rejects it', async (client, file) => {
  const made = arrange(client);
  write(made.root, { [file]: { mcpServers: { plain: { ...PLAIN, env: ['A=b'] } } } });
  const { message } = made.report().findings.find(({ rule }) => rule === 'client-rejects');
  const rejecting = /so (.*) would reject it/.exec(message)?.[1] ?? '';
  expect((await made.started()).names).toEqual(rejecting.includes(MATRIX[client].name) ? ['own'] : ['own', 'plain']);
});
