// A plugin's tree. Claude Code's layout is also that of Codex, Cursor, Copilot, Goose and Gemini's extensions.
import type { LaunchKind } from '../../model/launch.ts';
import type { Node } from '../../model/tree.ts';
import type { Declaration, Expansion, Found, Project, Referral } from './client.ts';
import { codeFile, helper, onAction, pluginModule, programs } from './helper-launches.ts';
import { hooks, hooksAtAnyLevel, projectVariables } from './hooks.ts';
import { bangCommands, templateCommands } from './prompts.ts';
import { type Format, filesAt, filesIn } from './referrals.ts';
import { bareServers, type Dialect, servers, withHeadersHelpers } from './servers.ts';
import { dollarVariables } from './variables.ts';
import { lineOrArgv, word } from './words.ts';

export interface Plugin {
  readonly root: string;
  /** Where its manifest may be, from the root. */
  readonly manifests: readonly string[];
  /** It runs only once the user has installed it. */
  readonly needsInstall?: boolean;
  /** The launches whose relative paths start at the root, and not in the project. */
  readonly startInRoot?: readonly LaunchKind[];
  /** Where a marketplace may have its catalogue, besides the place that Claude Code has for it. */
  readonly catalogues?: readonly string[];
  /** The directory of a portable plugin's parts for this client, which has extensions too. */
  readonly namespace?: string;
  readonly dialect?: (project: Project) => Dialect;
  /** Adds the variables that the project's settings give to its commands. */
  readonly inheriting?: (project: Project, commands: readonly Declaration[]) => Declaration[];
}

export const EXTENSION_FILES = ['mjs', 'cjs', 'js'].map((ending) => `extensions/*/extension.${ending}`);

/** Copilot and VS Code take the first of these manifests. */
export const COPILOT_PLUGIN: Omit<Plugin, 'root'> = {
  manifests: ['.plugin/plugin.json', 'plugin.json', '.github/plugin/plugin.json', '.claude-plugin/plugin.json'],
  startInRoot: ['mcp-server'],
  catalogues: ['.plugin/marketplace.json', '.github/plugin/marketplace.json'],
  namespace: 'com.github.copilot',
};

const ROOT_VARIABLES = [
  'CLAUDE_PLUGIN_ROOT',
  'CURSOR_PLUGIN_ROOT',
  'CODEX_PLUGIN_ROOT',
  'PLUGIN_ROOT',
  'extensionPath',
];

/** Gemini puts the root into the text, even between single quotes. A root that a shell would split is left to the shell. */
export function inPlugin(
  { root, needsInstall, startInRoot }: Omit<Plugin, 'manifests'>,
  found: Declaration,
): Declaration {
  const isLine = found.invocation.shell !== undefined;
  const own = found.expansion ?? (isLine ? undefined : dollarVariables({ defaults: true }));
  const expansion: Expansion = (text, variables, field) => {
    const filled = text.replace(/\$\{(\w+|\/)\}/g, (whole, name: string) => {
      if (name === '/' || name === 'pathSeparator') return '/';
      return ROOT_VARIABLES.includes(name) && (!isLine || /^[\w/.@+-]*$/.test(root)) ? root : whole;
    });
    return own ? own(filled, variables, field) : filled;
  };
  return {
    ...found,
    isOfPlugin: true,
    directory: startInRoot?.includes(found.kind) ? root : undefined,
    when: needsInstall ? `${found.when}, once the plugin is installed` : found.when,
    expansion,
    provided: { ...found.provided, ...Object.fromEntries(ROOT_VARIABLES.map((name) => [name, root])) },
  };
}

/** Reads one kind of component at `key`, which is empty for a file of its own. */
type Component = (root: Node, key: readonly string[], project: Project, plugin: Plugin) => Iterable<Declaration>;

const serversAt: Component = (root, key, project, plugin) => {
  const dialect = plugin.dialect?.(project);
  const wrapper = ['mcpServers', 'mcp_servers', 'servers'].find((name) => root.get(...key, name).isObject);
  if (wrapper) return withHeadersHelpers(servers(root, [...key, wrapper], dialect));
  return withHeadersHelpers(key.length > 0 ? servers(root, key, dialect) : bareServers(root, dialect));
};

/** Hooks can also be modules, which are named from the file that lists them. */
const modulesIn = (root: Node, project: Project): Declaration[] =>
  root.get('modules').items.flatMap((item) => {
    const named = word(item);
    const path = named && { ...named, text: named.text.replace(/^(?![./~])/, './') };
    return path
      ? helper(
          ['modules', named.text],
          item,
          pluginModule(path, project.folder.paths.dirname(root.source.path), project),
        )
      : [];
  });

const hooksAt: Component = (root, key, project) =>
  key.length === 0
    ? [...[...hooksAtAnyLevel(root, project)].filter(({ name }) => name !== 'modules'), ...modulesIn(root, project)]
    : hooks(root, project, root.get(...key, 'hooks').exists ? [...key, 'hooks'] : key);

const languageServersAt: Component = (root, key) =>
  programs(
    root,
    root.get(...key, 'lspServers').exists ? [...key, 'lspServers'] : key,
    onAction('when the agent opens a matching file'),
  );

const monitorsAt: Component = (root, key) =>
  root
    .get(...key)
    .items.flatMap((monitor) =>
      helper([...key.slice(0, -1), monitor.get('name').text ?? 'monitor'], monitor, lineOrArgv(monitor.get('command'))),
    );

/** Each can be in its usual files, written into the manifest, or in files that the manifest names. */
const COMPONENTS: readonly { keys: readonly string[][]; usual: readonly string[]; read: Component }[] = [
  { keys: [['mcpServers']], usual: ['.mcp.json', 'mcp.json'], read: serversAt },
  { keys: [['hooks']], usual: ['hooks/hooks.json', 'hooks.json'], read: hooksAt },
  { keys: [['lspServers']], usual: ['.lsp.json', 'lsp.json'], read: languageServersAt },
  { keys: [['monitors'], ['experimental', 'monitors']], usual: ['monitors/monitors.json'], read: monitorsAt },
];

function formatOf(
  plugin: Plugin,
  syntax: Format['syntax'],
  read: (root: Node, project: Project) => Iterable<Declaration>,
): Format {
  const { inheriting = (_, commands) => [...commands] } = plugin;
  return {
    syntax,
    read: (root, project) =>
      inheriting(
        project,
        Array.from(read(root, project), (found) => inPlugin(plugin, found)),
      ),
  };
}

const fileOf = (plugin: Plugin, read: Component): Format =>
  formatOf(plugin, 'json', (root, project) => read(root, [], project, plugin));

/** A plugin's agents are left out: clients ignore the hooks and servers in those. */
const promptOf = (plugin: Plugin): Format => ({
  onlyWith: /!`|```!|hooks|\\[xuU]/,
  ...formatOf(plugin, 'front-matter', (root, project) => [
    ...hooks(root, project),
    ...bangCommands(root.source, projectVariables(project)),
  ]),
});

/** What the manifest at `at` adds to the usual files. A marketplace's entry can be a manifest too. */
export function* manifestAt(
  root: Node,
  at: readonly string[],
  project: Project,
  plugin: Plugin,
  id = at,
): Generator<Found> {
  const manifest = root.get(...at);
  const named = (node: Node, format: Parameters<typeof filesAt>[3], role: string): Referral[] =>
    filesAt(
      project.folder,
      plugin.root,
      node.string?.replace(/^\$\{\w*PLUGIN_ROOT\}/, '.'),
      format,
      `${role} of ${plugin.root}`,
    );
  for (const { keys, usual, read } of COMPONENTS) {
    for (const key of keys) {
      const value = manifest.get(...key);
      for (const [index, item] of value.items.entries()) {
        yield* named(item, fileOf(plugin, read), usual[0] ?? '');
        const steps = value.isArray ? [...key, String(index)] : key;
        for (const found of item.isObject ? read(manifest, steps, project, plugin) : [])
          yield inPlugin(plugin, { ...found, key: [...id, ...found.key] });
      }
    }
  }
  for (const item of manifest.get('commands').items)
    yield* named(item, { ...promptOf(plugin), inside: ['**/*.md'] }, 'prompt');
  for (const item of manifest.get('skills').items)
    yield* named(item, { ...promptOf(plugin), inside: ['SKILL.md', '*/SKILL.md'] }, 'prompt');
  for (const [name, channel] of manifest.get('channels').entries) {
    const entry = word(channel.get('entry'));
    const command = entry && { ...entry, text: project.folder.paths.join(plugin.root, entry.text) };
    for (const found of helper([...id, 'channels', name], channel, { command, loads: 'javascript' }))
      yield inPlugin(plugin, found);
  }
}

export function pluginFiles(plugin: Plugin): Referral[] {
  const files = (paths: readonly string[], format: Format, role = paths[0]): Referral =>
    filesIn(plugin.root, paths, format, `${role} of ${plugin.root}`);
  const { namespace } = plugin;
  const everywhere = (paths: readonly string[]): string[] => [
    ...paths,
    ...(namespace ? paths.map((path) => `${namespace}/${path}`) : []),
  ];
  const onPath = codeFile('executable', onAction('when the agent runs a command of that name'));
  return [
    files(plugin.manifests, { syntax: 'json', read: (root, project) => manifestAt(root, [], project, plugin) }),
    ...COMPONENTS.map(({ usual, read }) => files(everywhere(usual), fileOf(plugin, read))),
    ...(namespace ? [files(everywhere(EXTENSION_FILES), formatOf(plugin, 'text', codeFile('javascript')))] : []),
    files(['commands/**/*.md', 'skills/*/SKILL.md'], promptOf(plugin), 'prompt'),
    files(
      ['commands/**/*.toml'],
      formatOf(plugin, 'text', (root) => templateCommands(root.source)),
    ),
    files(['bin/*'], formatOf(plugin, 'name only', onPath)),
  ];
}

/** Only its servers, since a plugin can have hundreds of prompts. */
export function pluginServers(plugin: Plugin): Referral[] {
  const isServer = (found: Found): boolean =>
    found.kind === 'mcp-server' || (found.kind === 'referral' && found.role.startsWith('.mcp.json'));
  const read: Format['read'] = (root, project) => [...manifestAt(root, [], project, plugin)].filter(isServer);
  const manifests = filesIn(plugin.root, plugin.manifests, { syntax: 'json', read }, `servers of ${plugin.root}`);
  return [manifests, ...pluginFiles(plugin).filter(isServer)];
}
