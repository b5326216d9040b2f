import type { Client } from './shared/client.ts';
import { servers } from './shared/servers.ts';

export const maki: Client = {
  id: 'maki',
  name: 'maki',
  evidence: 'third-party',
  programs: ['maki'],
  homes: ['.maki'],
  files: [{ paths: ['.maki/mcp.toml'], syntax: 'toml', read: (root) => servers(root, ['mcp']) }],
};
