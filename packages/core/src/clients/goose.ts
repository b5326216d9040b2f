import type { Client } from './shared/client.ts';
import { pluginFiles } from './shared/plugins.ts';

export const goose: Client = {
  id: 'goose',
  name: 'Goose',
  evidence: 'docs',
  // Other tools share its name, and `guard` takes a command that it does not know for every client.
  programs: ['goose'],
  homes: ['.config/goose'],
  files: [
    {
      paths: ['.agents/plugins/*/hooks/hooks.json', '.agents/plugins/*/.mcp.json'],
      syntax: 'name only',
      read: ({ source: { path } }, { folder: { paths } }) =>
        pluginFiles({
          root: paths.join(path, paths.basename(path).startsWith('.') ? '..' : '../..'),
          manifests: ['.goose-plugin/plugin.json', '.plugin/plugin.json', 'plugin.json'],
        }),
    },
  ],
};
