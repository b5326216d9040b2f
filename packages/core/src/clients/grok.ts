import { type Client, jsonFiles } from './shared/client.ts';
import { hooks } from './shared/hooks.ts';
import { servers, whenDisabled } from './shared/servers.ts';

export const grok: Client = {
  id: 'grok',
  name: 'Grok Build',
  evidence: 'third-party',
  programs: ['grok'],
  homes: ['.grok'],
  files: [
    {
      paths: ['.grok/config.toml'],
      syntax: 'toml',
      read: (root) => servers(root, ['mcp_servers'], (entry) => ({ ignored: whenDisabled(entry, 'enabled') })),
    },
    jsonFiles(['.grok/hooks/*.json'], hooks),
  ],
};
