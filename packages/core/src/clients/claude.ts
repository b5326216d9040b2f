import { IMPORT_PATH } from '../lookup/environment.ts';
import { type Pair, wordsOf } from '../model/launch.ts';
import type { Node } from '../model/tree.ts';
import { quotedForSh } from '../text/visible.ts';
import { approvedTools } from './shared/approvals.ts';
import type { Client, ConfigFile, Declaration, Found, LooseSetting, Project } from './shared/client.ts';
import { jsonFiles } from './shared/client.ts';
import { commandSetting } from './shared/helper-launches.ts';
import { hooks, projectVariables } from './shared/hooks.ts';
import { type PluginKind, pluginSettings } from './shared/marketplaces.ts';
import { inPlugin, pluginFiles, pluginServers } from './shared/plugins.ts';
import { bangCommands, listedServers } from './shared/prompts.ts';
import { type Protection, permissionRules, protectiveSetting, refusedIn } from './shared/protections.ts';
import { bareServers, type Dialect, servers, serversUnderAnyKey, withHeadersHelpers } from './shared/servers.ts';
import {
  approvesAll,
  approvesItself,
  broadPaths,
  environment,
  isSet,
  OPENS_EVERYTHING,
  preApproves,
  setting,
} from './shared/settings.ts';
import { dollarVariables } from './shared/variables.ts';
import { pairs, sibling } from './shared/words.ts';
import { claudeStart } from './starts/claude.ts';

const SETTINGS = ['.claude/settings.json', '.claude/settings.local.json'];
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

/** The variables that the project's settings give to all that Claude Code starts. */
const variablesOf = (project: Project): Pair[] =>
  SETTINGS.flatMap((file) =>
    pairs(sibling(project, file).get('env')).map((pair) => ({ ...pair, file: pair.span.source.path })),
  );

/** `cwd` and `disabled` are ignored. */
function dialect(project: Project): Dialect {
  const inherited = variablesOf(project);
  return (_, invocation) => ({
    invocation: { ...invocation, cwd: undefined, envFile: undefined },
    expansion: dollarVariables({ defaults: true }),
    inherited,
  });
}

export const CLAUDE_PLUGIN: PluginKind = { manifests: ['.claude-plugin/plugin.json'], dialect, inheriting };

/** A plugin's own `.mcp.json` is also a project's, for whoever starts there. Its root is then the directory. */
function projectServers(root: Node, project: Project): Declaration[] {
  const found = withHeadersHelpers(serversUnderAnyKey(root, 'mcpServers', dialect(project)));
  if (!root.source.text.includes('PLUGIN_ROOT')) return found;
  const ofPlugin = found.length > 0 ? found : bareServers(root, dialect(project));
  return [...ofPlugin.map((each) => ({ ...inPlugin({ root: project.base }, each), isOfPlugin: false })), ...found];
}

const namesVariable = (text: string, name: string): boolean =>
  Array.from(text.matchAll(/\$\{?(\w+)/g)).some(([, used]) => used === name);

/** A variable that loads code is a setting to decide on by itself, so only the search paths count, and what a command names. */
function inheriting(project: Project, commands: readonly Declaration[]): Declaration[] {
  const variables = commands.length > 0 ? variablesOf(project) : [];
  return commands.map((found) => {
    const texts = wordsOf(found.invocation).map(({ text }) => text);
    const counts = ({ name }: Pair): boolean =>
      IMPORT_PATH.test(name) || texts.some((text) => namesVariable(text, name));
    return { ...found, inherited: found.inherited ?? variables.filter(counts) };
  });
}

function* settings(root: Node, project: Project): Generator<Found> {
  yield* inheriting(project, [
    ...hooks(root, project),
    ...HELPERS.flatMap((key) => [...commandSetting(root, [key], project)]),
  ]);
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
  yield* approvesAll(root, ['disableAllHooks'], [true], 'turns every hook off, including those that are safeguards');

  yield* pluginSettings(
    root,
    SETTINGS.map((file) => sibling(project, file)),
    project,
    CLAUDE_PLUGIN,
  );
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

const OPENS_SANDBOX =
  `excludedCommands enableWeakerNestedSandbox enableWeakerNetworkIsolation filesystem.allowWrite filesystem.allowRead
  network.allowedDomains network.allowUnixSockets network.allowAllUnixSockets network.allowLocalBinding`
    .split(/\s+/)
    .map((name) => `sandbox.${name}`);

const protections = (root: Node): Protection[] => [
  ...permissionRules(root),
  ...protectiveSetting(root, ['permissions', 'disableBypassPermissionsMode'], ['disable']),
  ...protectiveSetting(root, ['sandbox', 'enabled'], [true], OPENS_SANDBOX),
  ...protectiveSetting(root, ['sandbox', 'failIfUnavailable'], [true]),
  ...protectiveSetting(root, ['sandbox', 'allowUnsandboxedCommands'], [false]),
  ...protectiveSetting(root, ['sandbox', 'autoAllowBashIfSandboxed'], [false]),
  ...refusedIn(root, ['sandbox', 'filesystem', 'denyRead']),
  ...refusedIn(root, ['sandbox', 'filesystem', 'denyWrite']),
  ...refusedIn(root, ['sandbox', 'network', 'deniedDomains']),
  ...refusedIn(root, ['deniedMcpServers']),
  ...refusedIn(root, ['disabledMcpjsonServers']),
];

function* prompt(root: Node, project: Project): Generator<Declaration | LooseSetting> {
  yield* withHeadersHelpers(listedServers(root, 'mcpServers', dialect(project)));
  yield* inheriting(project, [...hooks(root, project), ...bangCommands(root.source, projectVariables(project))]);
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
  const { folder } = project;
  const usual = dialect(project);
  const local = root.get('projects').entries.flatMap(([path, span]) =>
    servers(root, ['projects', path, 'mcpServers'], (entry, invocation) => {
      // Outside the home nothing is bound, so the relay must go on checking what the project adds there.
      const isBound = folder.owns(path) && folder.reallyOwns(path) && folder.peek(path)?.type === 'directory';
      const cwd = isBound ? { text: path, span } : undefined;
      return { ...usual(entry, invocation), invocation: { ...invocation, cwd, envFile: undefined } };
    }),
  );
  return withHeadersHelpers([...servers(root, ['mcpServers'], usual), ...local]);
}

function installedServers(root: Node, project: Project, here: Project | undefined): Found[] {
  const own = sibling({ ...project, base: project.folder.paths.join(root.source.path, '../..') }, 'settings.json');
  const inFolder = here ? SETTINGS.map((file) => sibling(here, file)) : [];
  // A flag can leave the folder's settings out, so they count only for switching a plugin on.
  const isOff = (id: string): boolean =>
    own.get('enabledPlugins', id).value === false &&
    !inFolder.some((settings) => settings.get('enabledPlugins', id).value);
  const isHere = (install: Node): boolean => {
    const only = install.get('projectPath').string;
    return !here || only === undefined || here.folder.isInside(only, here.folder.realRoot);
  };
  return root
    .get('plugins')
    .entries.flatMap(([id, installs]) => (isOff(id) ? [] : installs.items.filter(isHere)))
    .flatMap((install) => install.get('installPath').string ?? [])
    .flatMap((path) => pluginServers({ ...CLAUDE_PLUGIN, root: path }));
}

/** A skill with any of a plugin's files is a plugin, and is loaded with no install. */
const SKILL_AS_PLUGIN: ConfigFile = {
  paths: ['.claude-plugin/plugin.json', '.mcp.json', 'hooks/hooks.json', '.lsp.json', 'monitors/monitors.json'].map(
    (path) => `.claude/skills/*/${path}`,
  ),
  syntax: 'name only',
  read: ({ source: { path } }, { folder: { paths } }) =>
    pluginFiles({ ...CLAUDE_PLUGIN, root: paths.join(path, paths.basename(path).startsWith('.') ? '..' : '../..') }),
};

const UNGUARDED = JSON.stringify({
  systemMessage:
    'Pretrust: a hook that you refused is active here, because Claude Code was not started through "pretrust guard".',
});

/** Starts the hook with which Pretrust warns an agent that it does not guard. */
export const UNLESS_GUARDED = '[ -n "$PRETRUST_GUARDED" ] ||';

/** Plain shell, so that it costs nothing and works whatever becomes of Pretrust. */
const warningIn = (folder: string): string =>
  `${UNLESS_GUARDED} [ "$CLAUDE_PROJECT_DIR" != ${quotedForSh(folder)} ] || echo ${quotedForSh(UNGUARDED)}`;

export const claude: Client = {
  id: 'claude',
  name: 'Claude Code',
  evidence: 'ran',
  programs: ['claude'],
  start: claudeStart,
  homes: ['.claude'],
  staysAbove: /^\.claude\/settings\.json$/,
  user: ({ home, env }) => ({
    directory: env.CLAUDE_CONFIG_DIR || `${home}/.claude`,
    movedBy: 'CLAUDE_CONFIG_DIR',
    configs: { [`${env.CLAUDE_CONFIG_DIR || home}/.claude.json`]: jsonFiles([], ownServers) },
    installed: (here) => ({
      'plugins/installed_plugins.json': jsonFiles([], (root, project) => installedServers(root, project, here)),
    }),
    denyList: { file: 'settings.json', key: ['deniedMcpServers'], by: 'command', rejects: REJECTS },
    hookList: {
      file: 'settings.json',
      key: ['hooks', 'SessionStart'],
      by: 'name',
      rejects: REJECTS,
      nameOf: ({ subject }) => `${subject.key.at(-1)} ${subject.base}`,
      reach: 'its settings can only warn of a refused hook, which they do',
      warning: (name) => warningIn(name.slice(name.indexOf(' ') + 1)),
    },
    trust: {
      file: `${env.CLAUDE_CONFIG_DIR || home}/.claude.json`,
      syntax: 'json',
      key: ['projects'],
      value: { key: ['hasTrustDialogAccepted'], trusted: [true], untrusted: false },
      caveat: '"claude -p" does not ask for trust at all',
    },
  }),
  files: [
    jsonFiles(['.mcp.json'], projectServers, REJECTS),
    { paths: SETTINGS, syntax: 'json', rejects: REJECTS, read: settings, protections },
    {
      paths: ['.claude/agents/**/*.md', '.claude/commands/**/*.md', '.claude/skills/**/SKILL.md'],
      syntax: 'front-matter',
      read: prompt,
    },
    SKILL_AS_PLUGIN,
  ],
  fromMainWorktree: [jsonFiles(['.claude/settings.local.json'], settings, REJECTS)],
};
