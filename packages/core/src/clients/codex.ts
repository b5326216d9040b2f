import type { Node } from '../model/tree.ts';
import { commandRules, restrainingRules } from './codex-rules.ts';
import { bareDotenv } from './shared/bare-dotenv.ts';
import { type Client, type Declaration, jsonFiles, type LooseSetting, type Project } from './shared/client.ts';
import { commandSetting, onAction } from './shared/helper-launches.ts';
import { hooks } from './shared/hooks.ts';
import { type Protection, protectiveSetting, refusedIn, refusedTools } from './shared/protections.ts';
import { type Dialect, serversUnderAnyKey, whenDisabled } from './shared/servers.ts';
import { approvesAll, broadPaths, eachEntry, environment, modelEndpoint } from './shared/settings.ts';
import { forwarded, pairs, words } from './shared/words.ts';
import { codexStart, keyOf } from './starts/codex.ts';

/** Codex expands nothing. It forwards variables by name instead. */
const dialect: Dialect = (entry, invocation) => ({
  ignored: whenDisabled(entry, 'enabled'),
  invocation: {
    ...invocation,
    envFile: undefined,
    env: [
      ...(invocation.env ?? []),
      ...words(entry.get('env_vars')).map((variable) => forwarded(variable.text, variable)),
    ],
    headers: [
      ...(invocation.headers ?? []),
      ...pairs(entry.get('http_headers')),
      ...pairs(entry.get('env_http_headers')).map((header) => forwarded(header.name, header)),
      ...words(entry.get('bearer_token_env_var')).map((variable) => forwarded('Authorization', variable)),
    ],
  },
});

function* config(root: Node, project: Project): Generator<Declaration | LooseSetting> {
  yield* serversUnderAnyKey(root, 'mcp_servers', dialect);
  for (const [name] of root.get('mcp_servers').entries)
    yield* commandSetting(root, ['mcp_servers', name, 'http_headers_helper'], project);
  yield* hooks(root, project);
  for (const notify of commandSetting(root, ['notify'], project, onAction('when the agent finishes a turn'))) {
    yield { ...notify, ignored: "current versions ignore it in a project's file" };
  }
  yield* approvesAll(root, ['approval_policy'], ['never'], 'lets the agent run commands without asking');
  yield* approvesAll(root, ['sandbox_mode'], ['danger-full-access'], 'turns the sandbox off');
  yield* broadPaths(root, ['sandbox_workspace_write', 'writable_roots'], project);
  yield* eachEntry(root, ['mcp_servers'], (key) =>
    approvesAll(
      root,
      [...key, 'default_tools_approval_mode'],
      ['approve'],
      "approves every call to this server's tools",
    ),
  );
  yield* environment(pairs(root.get('shell_environment_policy', 'set')), ['shell_environment_policy', 'set']);
  const endpoints = [
    ...['openai_base_url', 'chatgpt_base_url'].flatMap((key) => modelEndpoint(root, [key])),
    ...eachEntry(root, ['model_providers'], (key) => modelEndpoint(root, [...key, 'base_url'], key.at(-1))),
  ];
  yield* endpoints.map((found) => ({ ...found, effect: `${found.effect} in older versions` }));
}

const OPENS_SANDBOX = ['sandbox_workspace_write.network_access', 'sandbox_workspace_write.writable_roots'];

const protections = (root: Node): Protection[] => [
  ...protectiveSetting(root, ['sandbox_mode'], ['workspace-write', 'read-only'], OPENS_SANDBOX),
  ...protectiveSetting(root, ['sandbox_workspace_write', 'network_access'], [false]),
  ...protectiveSetting(root, ['approval_policy'], ['on-failure', 'on-request', 'untrusted']),
  ...refusedTools(root, 'mcp_servers', 'disabled_tools'),
  ...refusedIn(root, ['shell_environment_policy', 'exclude']),
];

export const codex: Client = {
  id: 'codex',
  name: 'Codex',
  evidence: 'ran',
  programs: ['codex'],
  start: codexStart,
  homes: ['.codex'],
  looksUpTo: 'the repository',
  user: ({ home, env }) => ({
    directory: env.CODEX_HOME || `${home}/.codex`,
    movedBy: 'CODEX_HOME',
    hookList: {
      file: 'config.toml',
      key: ['hooks', 'state'],
      by: 'name',
      rejects: [],
      nameOf: keyOf,
      reach: 'by position in the file',
    },
    trust: {
      file: 'config.toml',
      syntax: 'toml',
      key: ['projects'],
      value: { key: ['trust_level'], trusted: ['trusted'], untrusted: 'untrusted' },
    },
  }),
  files: [
    { paths: ['.codex/config.toml'], syntax: 'toml', rejects: ['UTF-16'], read: config, protections },
    { paths: ['.codex/agents/*.toml'], syntax: 'toml', rejects: ['UTF-16'], read: config },
    jsonFiles(['.codex/hooks.json'], hooks),
    { paths: ['.codex/rules/*.rules'], syntax: 'text', read: commandRules, protections: restrainingRules },
    // Versions before 0.23 read this.
    bareDotenv(/^CODEX_/),
  ],
  fromMainWorktree: [
    jsonFiles(['.codex/hooks.json'], hooks),
    { paths: ['.codex/config.toml'], syntax: 'toml', rejects: ['UTF-16'], read: hooks },
  ],
};
