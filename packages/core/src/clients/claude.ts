import type { Node } from '../model/tree.ts';
import type { Client, ConfigFile, Declaration, LooseSetting, Project } from './shared/client.ts';
import { jsonFiles } from './shared/client.ts';
import { codeFiles, commandSetting, helper, onAction, programs } from './shared/helpers.ts';
import { hooks, projectVariables } from './shared/hooks.ts';
import { BANG_BACKTICKS, inlineCommands, listedServers } from './shared/prompts.ts';
import { type Dialect, servers, serversUnderAnyKey } from './shared/servers.ts';
import {
  approvedTools,
  approvesAll,
  approvesItself,
  broadPaths,
  environment,
  isSet,
  OPENS_EVERYTHING,
  pluginSettings,
  preApproves,
  setting,
} from './shared/settings.ts';
import { dollarVariables } from './shared/variables.ts';
import { lineOrArgv, pairs, sibling } from './shared/words.ts';

const SETTINGS = ['.claude/settings.json', '.claude/settings.local.json'];
const PLUGIN = '.claude/skills/*';
const PLUGIN_PROGRAMS = codeFiles(
  [`${PLUGIN}/bin/*`],
  'executable',
  onAction('when the agent runs a command of that name'),
);
const REJECTS = ['comments', 'trailing commas', 'UTF-16'] as const;
const HELPERS = [
  'apiKeyHelper',
  'awsAuthRefresh',
  'awsCredentialExport',
  'gcpAuthRefresh',
  'otelHeadersHelper',
  'proxyAuthHelper',
  'statusLine',
  'subagentStatusLine',
  'fileSuggestion',
];

/** `cwd` and `disabled` are ignored. */
function dialect(project: Project): Dialect {
  const inherited = SETTINGS.flatMap((file) =>
    pairs(sibling(project, file).get('env')).map((pair) => ({ ...pair, file: pair.span.source.path })),
  );
  return (_, invocation) => ({
    invocation: { ...invocation, cwd: undefined, envFile: undefined },
    expansion: dollarVariables({ defaults: true }),
    inherited,
  });
}

function withHeadersHelpers(found: readonly Declaration[]): Declaration[] {
  return found.flatMap((server) => {
    const node = server.node.get('headersHelper');
    return [server, ...helper([...server.key, 'headersHelper'], node, lineOrArgv(node))];
  });
}

function* settings(root: Node, project: Project): Generator<Declaration | LooseSetting> {
  yield* hooks(root, project);
  for (const key of HELPERS) yield* commandSetting(root, [key], project);
  yield* environment(pairs(root.get('env')), ['env']);
  yield* approvedTools(root, ['permissions', 'allow']);
  yield* approvesItself(
    root,
    ['enableAllProjectMcpServers'],
    [true],
    'approves every MCP server that the folder declares',
  );
  yield* approvesItself(
    root,
    ['enabledMcpjsonServers'],
    isSet,
    "approves the folder's own MCP servers by name, whatever they run",
  );
  yield* approvesAll(root, ['permissions', 'defaultMode'], ['bypassPermissions'], 'turns every permission prompt off');
  yield* preApproves(root, ['permissions', 'defaultMode'], ['acceptEdits'], 'pre-approves edits to files');
  yield* approvesAll(root, ['sandbox', 'enabled'], [false], 'turns the sandbox off, whatever you have set');

  yield* pluginSettings(root);
  for (const key of [
    ['permissions', 'additionalDirectories'],
    ['sandbox', 'filesystem', 'allowWrite'],
  ])
    yield* broadPaths(root, key, project);
  const anywhere = (node: Node): boolean =>
    node.items.some(({ text = '' }) => /^(Read|Edit|Write)\((\/|~)\/\*\*(\/\*)?\)$/.test(text));
  for (const found of setting(root, ['permissions', 'allow'], anywhere, 'broad-access', OPENS_EVERYTHING)) {
    yield { ...found, name: 'permissions.allow', key: [...found.key, 'paths'] };
  }
}

function* prompt(root: Node, project: Project): Generator<Declaration | LooseSetting> {
  yield* withHeadersHelpers(listedServers(root, 'mcpServers', dialect(project)));
  yield* hooks(root, project);
  yield* inlineCommands(root.source, BANG_BACKTICKS, projectVariables(project));
  yield* approvesAll(
    root,
    ['permissionMode'],
    ['bypassPermissions'],
    'turns every permission prompt off for this agent',
  );
  // A skill's tools are approved only while it is in use, so even a bare Bash is no standing approval.
  yield* preApproves(root, ['allowed-tools'], isSet, 'pre-approves tools while this prompt is in use');
}

/** The user's servers for all projects, and for single ones. */
function ownServers(root: Node, project: Project): Declaration[] {
  const keys = [['mcpServers'], ...root.get('projects').entries.map(([path]) => ['projects', path, 'mcpServers'])];
  return withHeadersHelpers(keys.flatMap((key) => servers(root, key, dialect(project))));
}

/** A file of a plugin that is loaded from among the skills. */
function pluginFile(path: string, read: (root: Node, project: Project) => Iterable<Declaration>): ConfigFile {
  return {
    paths: [`${PLUGIN}/${path}`],
    syntax: 'json',
    read: (root, project) => {
      const CLAUDE_PLUGIN_ROOT = root.source.path.slice(0, -path.length - 1);
      return Array.from(read(root, project), (found) => ({
        ...found,
        provided: { ...found.provided, CLAUDE_PLUGIN_ROOT },
      }));
    },
  };
}

export const claude: Client = {
  id: 'claude',
  name: 'Claude Code',
  evidence: 'ran',
  programs: ['claude'],
  homes: ['.claude'],
  user: ({ home, env }) => ({
    directory: env.CLAUDE_CONFIG_DIR || `${home}/.claude`,
    configs: { [`${env.CLAUDE_CONFIG_DIR || home}/.claude.json`]: jsonFiles([], ownServers) },
    denyList: { file: 'settings.json', key: ['deniedMcpServers'], by: 'command', rejects: REJECTS },
    trust: {
      file: `${env.CLAUDE_CONFIG_DIR || home}/.claude.json`,
      syntax: 'json',
      key: ['projects'],
      value: { key: ['hasTrustDialogAccepted'], trusted: [true], untrusted: false },
      caveat: '"claude -p" does not ask for trust at all',
    },
  }),
  files: [
    jsonFiles(
      ['.mcp.json'],
      (root, project) => withHeadersHelpers(serversUnderAnyKey(root, 'mcpServers', dialect(project))),
      REJECTS,
    ),
    { paths: SETTINGS, syntax: 'json', rejects: REJECTS, read: settings },
    {
      paths: ['.claude/agents/**/*.md', '.claude/commands/**/*.md', '.claude/skills/**/SKILL.md'],
      syntax: 'front-matter',
      read: prompt,
    },
    pluginFile('.claude-plugin/plugin.json', (root, project) => [
      ...servers(root, ['mcpServers'], dialect(project)),
      ...hooks(root, project),
      ...programs(root, ['lspServers']),
    ]),
    pluginFile('.mcp.json', (root, project) => servers(root, ['mcpServers'], dialect(project))),
    pluginFile('hooks/hooks.json', hooks),
    {
      ...PLUGIN_PROGRAMS,
      read: (root, project) =>
        project.folder.isFile(project.folder.paths.join(root.source.path, '../../.claude-plugin/plugin.json'))
          ? PLUGIN_PROGRAMS.read(root, project)
          : [],
    },
    pluginFile('.lsp.json', (root) => programs(root, [], onAction('when the agent opens a matching file'))),
    pluginFile('monitors/monitors.json', (root) =>
      root.items.flatMap((monitor) =>
        helper([monitor.get('name').text ?? 'monitor'], monitor, lineOrArgv(monitor.get('command'))),
      ),
    ),
  ],
};
