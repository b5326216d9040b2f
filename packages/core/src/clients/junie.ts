import type { Client } from './shared/client.ts';
import { usualServers } from './shared/usual-servers.ts';

export const junie: Client = {
  id: 'junie',
  name: 'Junie',
  evidence: 'third-party',
  programs: ['junie'],
  homes: ['.junie'],
  files: [usualServers(['.junie/mcp/mcp.json'])],
};
