import type { Node } from '../model/tree.ts';
import type { Client, Declaration, Project } from './shared/client.ts';
import { listedServers } from './shared/prompts.ts';
import { bareServers, type Dialect, server, servers } from './shared/servers.ts';
import { nearestDotenv } from './shared/settings.ts';

const dialect: Dialect = () => ({
  expansion: (text, { get }) =>
    text.replace(/\$\{\{\s*secrets\.(\w+)\s*\}\}/g, (whole, name: string) => get(name) ?? whole),
});

/** A secret that an entry names may come from one of the folder's env files. */
const withSecrets = (found: readonly Declaration[], project: Project): Declaration[] => {
  const all = ['.continue/.env', '.env'].flatMap((file) => nearestDotenv(project, file));
  return found.map((each) => {
    const named = new Set(JSON.stringify(each.node.toJson()).match(/(?<=secrets\.)\w+/g));
    return { ...each, inherited: all.filter(({ name }) => named.has(name)) };
  });
};

/** Continue takes other clients' files as they are. */
const underAnyKey = (root: Node): Declaration[] => [
  ...root.entries.flatMap(([key]) =>
    listedServers(root, key, dialect).filter(
      ({ invocation }) => key === 'mcpServers' || (invocation.command ?? invocation.url),
    ),
  ),
  ...bareServers(root, dialect),
  ...root.get('projects').entries.flatMap(([path]) => servers(root, ['projects', path, 'mcpServers'], dialect)),
];

export const continueDev: Client = {
  id: 'continue-dev',
  name: 'Continue',
  evidence: 'docs',
  programs: ['cn'],
  homes: ['.continue'],
  user: (host) => ({
    directory: `${host.home}/.continue`,
    configs: { 'config.yaml': '.continue/mcpServers/**/*.yaml' },
  }),
  files: [
    {
      paths: ['mcpServers', 'agents', 'assistants', 'configs'].flatMap((name) =>
        ['yaml', 'yml'].map((ending) => `.continue/${name}/**/*.${ending}`),
      ),
      syntax: 'yaml',
      read: (root, project) => withSecrets(underAnyKey(root), project),
    },
    {
      paths: ['.continue/mcpServers/**/*.json'],
      syntax: 'json',
      read: (root, project) =>
        withSecrets(
          [
            ...underAnyKey(root),
            // A file may be one server, named after the file.
            ...(root.get('command').exists || root.get('url').exists
              ? [server([project.folder.paths.parse(root.source.path).name], root, dialect)]
              : []),
          ],
          project,
        ),
    },
  ],
};
