import type { Client } from './shared/client.ts';
import { listedServers } from './shared/prompts.ts';
import { type Dialect, server } from './shared/servers.ts';

const dialect: Dialect = () => ({
  expansion: (text, { get }) =>
    text.replace(/\$\{\{\s*secrets\.(\w+)\s*\}\}/g, (whole, name: string) => get(name) ?? whole),
});

export const continueDev: Client = {
  id: 'continue-dev',
  name: 'Continue',
  evidence: 'docs',
  programs: ['cn'],
  homes: ['.continue'],
  user: (host) => ({ directory: `${host.home}/.continue`, configs: { 'config.yaml': '.continue/mcpServers/*.yaml' } }),
  files: [
    {
      paths: ['.continue/mcpServers/*.yaml', '.continue/mcpServers/*.yml'],
      syntax: 'yaml',
      read: (root) => listedServers(root, 'mcpServers', dialect),
    },
    {
      paths: ['.continue/mcpServers/*.json'],
      syntax: 'json',
      read: (root, { folder }) => [
        ...listedServers(root, 'mcpServers', dialect),
        // A file may be one server, named after the file.
        ...(root.get('command').exists || root.get('url').exists
          ? [server([folder.paths.parse(root.source.path).name], root, dialect)]
          : []),
      ],
    },
  ],
};
