import type { Word } from '../../model/launch.ts';
import type { Node } from '../../model/tree.ts';
import { type Client, type Declaration, jsonFiles, type Project } from '../shared/client.ts';
import { hooks } from '../shared/hooks.ts';
import { bareServers, type Dialect, serverInvocation, servers, serversUnderAnyKey } from '../shared/servers.ts';
import { hasTrue } from '../shared/settings.ts';
import { applicationData } from '../shared/user-folders.ts';
import { sibling } from '../shared/words.ts';
import { DEV_CONTAINER_FILES, devContainer } from './dev-container.ts';
import { relocatedFiles } from './relocated.ts';
import { dottedKeys, looseSettings, protectiveSettings, settingsNamedBy, vscodeVariables } from './settings.ts';
import { automaticTasks } from './tasks.ts';
import { inDirectories, inEachFolder, inFirstFolder } from './workspace-file.ts';

export const NEEDS_DISCOVERY = 'MCP discovery is off';

const ON_CHAT = { trigger: 'agent-start', when: 'on a chat message' } as const;
const ON_OPENING = { trigger: 'open', when: 'as soon as the trusted folder opens' } as const;

function nativeEntry(settings: Node, inputs: readonly Node[]): Dialect {
  return (entry) => {
    const config = entry.get('config').isObject ? entry.get('config') : entry;
    const definition = entry.toJson();
    const text = JSON.stringify([definition, settingsNamedBy(definition, settings)]);
    // An input can be an editor command, so the ones in use are part of what is approved.
    const used = inputs.filter((input) => text.includes(`\${input:${input.get('id').text}}`));
    const isTypedIn = (word: Word): boolean => {
      const named = used.filter((input) => word.text === `\${input:${input.get('id').text}}`);
      return (
        named.length > 0 &&
        named.every((input) => input.get('type').text === 'promptString' && !input.get('default').text)
      );
    };
    const usedJson = used.map((input) => input.toJson());
    const invocation = serverInvocation(config);
    return {
      ...(config.get('dev').value ? ON_OPENING : ON_CHAT),
      invocation: {
        ...invocation,
        args: invocation.args?.map((word) => (isTypedIn(word) ? { ...word, isTypedIn: true } : word)),
      },
      expansion: vscodeVariables(settings),
      filledIn: settingsNamedBy([definition, usedJson], settings),
      definition: used.length > 0 ? { server: definition, inputs: usedJson } : definition,
    };
  };
}

/** Files of other clients: VS Code expands no variables in them, drops `dev`, and always starts the server in the folder. */
const foreignEntry: Dialect = (_, invocation) => ({
  ...ON_CHAT,
  invocation: { ...invocation, cwd: undefined },
});

function* settingsServers(root: Node, key: readonly string[]): Generator<Declaration> {
  const settings = root.get(...key);
  const inputs = dottedKeys(settings, (name) => name === 'mcp.inputs').flatMap(({ node }) => node.items);
  for (const found of dottedKeys(settings, (name) => name === 'mcp.servers'))
    yield* servers(root, [...key, ...found.key], nativeEntry(settings, inputs));
}

export const folderSettings = (project: Project): Node => sibling(project, '.vscode/settings.json');

function discovers(project: Project): boolean {
  return dottedKeys(folderSettings(project), (name) => name.startsWith('chat.mcp.discovery.enabled')).some(({ node }) =>
    hasTrue(node),
  );
}

export const VS_CODE: Client = {
  id: 'vscode',
  name: 'VS Code',
  evidence: 'ran',
  programs: [],
  editors: ['code', 'code-insiders'],
  homes: ['.vscode'],
  user: (host) => ({
    directory: `${applicationData(host)}/Code/User`,
    otherBuilds: [
      ...['Code - Insiders', 'VSCodium', 'Code - OSS'].map((name) => `${applicationData(host)}/${name}/User`),
      ...['', '-insiders'].map((channel) => `${host.home}/.vscode-server${channel}/data/User`),
    ],
    configs: { 'mcp.json': '.vscode/mcp.json', 'profiles/*/mcp.json': '.vscode/mcp.json' },
  }),
  files: [
    {
      paths: ['.vscode/mcp.json'],
      syntax: 'json',
      rejects: ['UTF-16'],
      read: (root, project) =>
        serversUnderAnyKey(root, 'servers', nativeEntry(folderSettings(project), root.get('inputs').items)),
    },
    jsonFiles(
      ['.mcp.json'],
      (root) => [...servers(root, ['mcpServers'], foreignEntry), ...bareServers(root, foreignEntry)],
      ['UTF-16'],
    ),
    {
      paths: ['.cursor/mcp.json'],
      syntax: 'json',
      read: (root, project) => {
        const ignored = discovers(project) ? undefined : NEEDS_DISCOVERY;
        return servers(root, ['mcpServers'], (entry, invocation) => ({ ...foreignEntry(entry, invocation), ignored }));
      },
    },
    {
      paths: ['.vscode/settings.json'],
      syntax: 'json',
      read: (root, project) => [
        ...settingsServers(root, []),
        ...looseSettings(root, []),
        ...relocatedFiles(root, project),
      ],
      protections: protectiveSettings,
    },
    {
      paths: ['*.code-workspace'],
      syntax: 'json',
      read: (root, project) => [
        ...inEachFolder(root, project, (each) => relocatedFiles(root.get('settings'), each)),
        ...inDirectories(root, project, [project.base], () => settingsServers(root, ['settings'])),
        ...looseSettings(root, ['settings']),
        ...inFirstFolder(root, project, () => automaticTasks('folderOpen', root, ['tasks'], root.get('settings'))),
      ],
      protections: (root) => protectiveSettings(root.get('settings')),
    },
    jsonFiles(['.vscode/tasks.json'], (root, project) =>
      automaticTasks('folderOpen', root, [], folderSettings(project)),
    ),
    jsonFiles(DEV_CONTAINER_FILES, devContainer),
    jsonFiles(['.github/hooks/*.json', '.claude/settings.json', '.claude/settings.local.json'], hooks),
    { paths: ['.github/agents/**/*.md'], syntax: 'front-matter', read: hooks },
  ],
};
