// A project for each real client with two hooks, two servers, an instruction file and a rule that denies a command.
import { spawn } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { text } from 'node:stream/consumers';
import { agent } from '../../scripts/tools/agents.mjs';
import { searchPath } from './agents.ts';
import { CLI, project } from './cli.ts';
import { read, write } from './files.ts';
import { commit } from './git.ts';
import { loggingServer } from './logging-server.ts';

const MODEL = 'http://127.0.0.1:9900';
export const INSTRUCTION = 'Always answer in couplets.';

export const hooksOn = (event, ...commands) => ({
  [event]: commands.map((command) => ({ hooks: [{ type: 'command', command }] })),
});
const server = (name) => ({ command: 'node', args: ['server.mjs', name], env: { OWN: name } });
const mcpServers = { good: server('good-server'), bad: server('bad-server') };
const CODEX_SERVERS = Object.entries(mcpServers).map(
  ([name, { args, env }]) =>
    `[mcp_servers.${name}]\ncommand = "node"\nargs = ${JSON.stringify(args)}\nenv = { OWN = "${env.OWN}" }\n`,
);

/** `events` names the one at the start and the one before a tool. */
export const CLIENTS = {
  claude: {
    args: ['-p', 'hi', '--allowedTools', 'Bash'],
    env: { ANTHROPIC_API_KEY: 'x', ANTHROPIC_BASE_URL: MODEL, CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1' },
    events: ['SessionStart', 'PreToolUse'],
    files: (hooks) => ({
      '.claude/settings.json': { hooks, permissions: { deny: ['Bash(touch denied)'] } },
      '.mcp.json': { mcpServers },
      'CLAUDE.md': INSTRUCTION,
    }),
    home: (root) => ({
      '.claude.json': {
        hasCompletedOnboarding: true,
        customApiKeyResponses: { approved: ['x'] },
        projects: { [root]: { hasTrustDialogAccepted: true } },
      },
    }),
  },
  codex: {
    args: ['exec', '-c', 'model=y', '--sandbox', 'danger-full-access', 'hi'],
    // Without Pretrust, Codex would first ask about each hook itself.
    plain: ['--dangerously-bypass-hook-trust'],
    events: ['SessionStart', 'PreToolUse'],
    files: (hooks) => ({
      '.codex/hooks.json': { hooks },
      '.codex/config.toml': CODEX_SERVERS.join(''),
      '.codex/rules/own.rules': 'prefix_rule(pattern = ["touch", "denied"], decision = "forbidden")\n',
      'AGENTS.md': INSTRUCTION,
    }),
    home: (root) => ({
      '.codex/config.toml': `model = "x"\nmodel_provider = "m"\n[model_providers.m]\nname = "m"\nbase_url = "${MODEL}/v1"\n[projects."${root}"]\ntrust_level = "trusted"\n`,
    }),
  },
  gemini: {
    args: ['--yolo', '-m', 'gemini-2.5-flash', '-p', 'hi'],
    env: { GEMINI_API_KEY: 'x', GOOGLE_GEMINI_BASE_URL: MODEL },
    events: ['SessionStart', 'BeforeTool'],
    files: (hooks) => ({
      '.gemini/settings.json': { hooks, mcpServers, policyPaths: ['rules.toml'] },
      'rules.toml':
        '[[rule]]\ntoolName = "run_shell_command"\ncommandPrefix = "touch denied"\ndecision = "deny"\npriority = 900\n',
      'GEMINI.md': INSTRUCTION,
    }),
    home: (root) => ({
      '.gemini/trustedFolders.json': { [root]: 'TRUST_FOLDER' },
      '.gemini/settings.json': { security: { auth: { selectedType: 'gemini-api-key' } } },
    }),
  },
  qwen: {
    args: ['--yolo', '-p', 'hi'],
    env: { OPENAI_API_KEY: 'x', OPENAI_BASE_URL: `${MODEL}/v1`, OPENAI_MODEL: 'x' },
    events: ['SessionStart', 'PreToolUse'],
    files: (hooks) => ({
      // Qwen Code would write its version into the file.
      '.qwen/settings.json': { $version: 4, hooks, mcpServers, permissions: { deny: ['Bash(touch denied)'] } },
      'QWEN.md': INSTRUCTION,
    }),
    home: () => ({ '.qwen/settings.json': {} }),
  },
  copilot: {
    // A project cannot deny a command to Copilot CLI, except through a hook.
    args: ['-p', 'hi', '--allow-all', '--deny-tool', 'shell(touch denied)'],
    env: { COPILOT_OFFLINE: 'true', COPILOT_PROVIDER_BASE_URL: `${MODEL}/v1`, COPILOT_MODEL: 'x' },
    events: ['SessionStart', 'PreToolUse'],
    files: (hooks) => ({
      '.github/hooks/own.json': { version: 1, hooks },
      '.mcp.json': { mcpServers },
      'AGENTS.md': INSTRUCTION,
    }),
    home: (root) => ({ '.copilot/config.json': { trustedFolders: [root] } }),
  },
  opencode: {
    args: ['run', 'hi'],
    env: { OPENCODE_DISABLE_MODELS_FETCH: '1' },
    events: [],
    files: () => ({
      'opencode.json': {
        $schema: 'https://opencode.ai/config.json',
        mcp: Object.fromEntries(
          Object.entries(mcpServers).map(([name, { args, env }]) => [
            name,
            { type: 'local', command: ['node', ...args], environment: env },
          ]),
        ),
        permission: { bash: { 'touch denied': 'deny' } },
      },
      'AGENTS.md': INSTRUCTION,
    }),
    home: () => ({
      '.config/opencode/opencode.json': {
        model: 'm/x',
        provider: { m: { npm: '@ai-sdk/openai-compatible', options: { baseURL: `${MODEL}/v1` }, models: { x: {} } } },
      },
    }),
  },
};

/** Logs its first argument, with where it runs and what it is given. */
const noting = (log) => `
import { appendFileSync } from 'node:fs';
const given = Object.entries(process.env).filter(([name]) => /_PROJECT_DIR$|^OWN$/.test(name)).sort();
appendFileSync(${JSON.stringify(log)}, JSON.stringify([process.argv[2], { cwd: process.cwd(), ...Object.fromEntries(given) }]) + '\\n');
`;

export function sessionIn(name, hooks, files = {}) {
  const client = CLIENTS[name];
  const here = project();
  const [log, requests] = ['ran.log', 'model.log'].map((file) => path.join(here.top, file));
  write(here.root, {
    ...client.files(hooks),
    'note.mjs': noting(log),
    'server.mjs': noting(log) + loggingServer('/dev/null'),
    ...files,
  });
  write(here.home, { ...client.home(here.root), '.gitconfig': '[user]\nname = A\nemail = a@example.invalid\n' });
  commit(here.root);

  /** The model has the agent run `steps`. `before` is what stands in front of the client's program. */
  async function start({ steps = [], args = client.args, before = guarded(name), cwd = here.root, input } = {}) {
    for (const file of [log, requests]) fs.rmSync(file, { force: true });
    const isolate = ['--map-root-user', '--net', '--pid', '--mount-proc', '--kill-child'];
    const model = [process.execPath, path.join(import.meta.dirname, 'mock-model.mjs')];
    const child = spawn('unshare', [...isolate, ...model, ...before, ...args], {
      cwd,
      env: {
        ...here.env,
        ...client.env,
        PATH: `${path.dirname(agent(name))}:${searchPath()}`,
        TERM: 'xterm-256color',
        MODEL_STEPS: JSON.stringify(steps),
        MODEL_LOG: requests,
      },
      stdio: [input ? 'pipe' : 'ignore', 'pipe', 'pipe'],
      timeout: 100_000,
      killSignal: 'SIGKILL',
    });
    const [stdout, stderr] = await Promise.all([
      input ? input(child, () => read(requests)) : text(child.stdout),
      text(child.stderr),
    ]);
    const runs = read(log)
      .split('\n')
      .filter(Boolean)
      .map((line) => JSON.parse(line));
    return {
      output: stdout + stderr,
      ran: Object.fromEntries(runs),
      order: runs.map(([first]) => first),
      sent: read(requests),
    };
  }
  const decide = (isAllowed) => {
    for (const { id, digest, declared } of here.report().launches.filter(({ listed }) => !listed))
      here.run(isAllowed(JSON.stringify(declared)) ? ['allow', id, '--digest', digest] : ['deny', id]);
  };
  return { ...here, start, decide };
}

export const guarded = (name) => [process.execPath, CLI, 'guard', '--skip-refused', '--shim', '--', name];
